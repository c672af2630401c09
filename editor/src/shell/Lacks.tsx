// Says what the project is missing, and how to get it.
import { edit } from '../server/queries';
import type { Project } from '../server/types';

export function Lacks({ project: { lacks, name } }: { project: Project }) {
  if (lacks.module) {
    return (
      <p role="note" className="banner calm">
        <span className="words">
          The project’s module is not built, so plain objects stand in for its C classes. In {name},
          run <code>cmake -B build && cmake --build build</code>, and start the editor again.
        </span>
      </p>
    );
  }
  return (
    lacks.settings && (
      <p role="note" className="banner calm">
        <span className="words">
          {name} has no troupe.xml, so it can have no start scene, settings or folders.
        </span>
        <button className="button" onClick={() => void edit('project.create', {})}>
          Make it a project
        </button>
      </p>
    )
  );
}
