// The arrangement of the panels.
import { Notes } from '../common/Notes';
import { DetailsPanel } from '../details/DetailsPanel';
import { MembersPanel } from '../members/MembersPanel';
import { Outliner } from '../outliner/Outliner';
import { useInspectedTab } from '../play/stopped';
import { ProjectBrowser } from '../project/ProjectBrowser';
import type { Project } from '../server/types';
import { useExistingSelection } from '../state/selection';
import { findFile, useSession } from '../state/session';
import { GAME_TAB, useActiveTab, useWorkspace } from '../state/workspace';
import { Hint, Panel } from '../ui/controls';
import { Overlays } from '../ui/overlays';
import { Split } from '../ui/Split';
import { Toasts } from '../ui/toasts';
import { Banners } from './Banners';
import { Console } from './Console';
import { Documents } from './Documents';
import { Toolbar } from './Toolbar';

/** On a low screen it leaves the outliner some rows. */
const classPanelHeight = () => Math.max(160, Math.min(320, innerHeight - 500));

function Panels({ project }: { project: Project }) {
  const tab = useActiveTab();
  useExistingSelection(tab);
  const inspected = useInspectedTab(tab);
  const shown = !useWorkspace(({ maximised }) => maximised) || !tab;
  const file = tab && findFile(project, tab.file);
  const kind = tab?.file === GAME_TAB ? 'scene' : file?.kind;
  // A data prefab has one object, whose details are its view.
  const hasObjects = tab && (kind === 'scene' || kind === 'prefab') && !file?.is_data;
  const members =
    tab && (kind === 'prefab' || kind === 'interface') ? (
      <MembersPanel key={tab.file} tab={tab} />
    ) : undefined;
  const left = hasObjects ? (
    <Split side="bottom" size={classPanelHeight()} pane={members}>
      <Outliner key={tab.file} tab={tab} />
    </Split>
  ) : (
    (members ?? (
      <Panel title="Outliner">
        <Hint>Open a scene or a prefab.</Hint>
      </Panel>
    ))
  );
  const bottom = (
    <Split side="left" size={380} pane={<ProjectBrowser project={project} />}>
      <Console />
    </Split>
  );
  return (
    <Split
      side="right"
      size={350}
      pane={
        shown && hasObjects && inspected && <DetailsPanel key={inspected.file} tab={inspected} />
      }
    >
      <Split side="bottom" size={230} pane={shown && bottom}>
        <Split side="left" size={260} pane={shown && left}>
          <Documents project={project} />
          <Notes />
        </Split>
      </Split>
    </Split>
  );
}

export function App() {
  const project = useSession((session) => session.project);
  const state = useSession(({ play }) => play.state);
  return (
    <div className={`app ${state}`}>
      <Banners project={project} />
      {project && <Toolbar project={project} />}
      {project && <Panels project={project} />}
      <Overlays />
      <Toasts />
    </div>
  );
}
