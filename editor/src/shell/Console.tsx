// The lists at the bottom: problems, printed output and init states.
import { Eraser } from 'lucide-react';
import { useMemo, useState } from 'react';
import { SEVERITY_ICONS } from '../common/looks';
import { InitStates } from '../play/InitStates';
import { Network } from '../play/Network';
import { Obstacle } from '../play/Obstacle';
import { Systems } from '../play/Systems';
import { edit, useQuery } from '../server/queries';
import type { Problem } from '../server/types';
import { useSession } from '../state/session';
import { goTo, openFile, useWorkspace } from '../state/workspace';
import { Hint, IconButton, Tabs } from '../ui/controls';
import { ROW_HEIGHT, VirtualList } from '../ui/VirtualList';

/** One that is about a graph, but about none of its nodes, still leads to the graph. */
function show(problem: Problem) {
  const { file, graph, node } = problem;
  if (file && graph !== undefined && !node) openFile(file, { view: 'graph', graph });
  else goTo(problem);
}

function ProblemRow({ problem }: { problem: Problem }) {
  const Icon = SEVERITY_ICONS[problem.severity];
  return (
    <button className="row" title={problem.message} onClick={() => show(problem)}>
      <Icon className={problem.severity} />
      {problem.in_play && <span className="detail whole">In play</span>}
      <span className="grow">{problem.message}</span>
      <span className="detail whole">{[problem.file, problem.line].filter(Boolean).join(':')}</span>
    </button>
  );
}

function Problems({ problems }: { problems: Problem[] }) {
  if (!problems.length) return <Hint>No problems.</Hint>;
  return (
    <VirtualList count={problems.length}>
      {(first, end) =>
        problems
          .slice(first, end)
          .map((problem, offset) => <ProblemRow key={first + offset} problem={problem} />)
      }
    </VirtualList>
  );
}

function Output() {
  const output = useSession((session) => session.output);
  const [follows, setFollows] = useState(true);
  const last = useMemo(() => ({ index: output.length - 1 }), [output]);
  if (!output.length) return <Hint>What the game prints appears here.</Hint>;
  return (
    <VirtualList
      role="log"
      count={output.length}
      reveal={follows ? last : undefined}
      onScrollEnd={({ currentTarget: list }) =>
        setFollows(list.scrollHeight - list.scrollTop - list.clientHeight < ROW_HEIGHT * 10)
      }
    >
      {(first, end) =>
        output.slice(first, end).map(({ frame, line }, offset) =>
          typeof line === 'string' ? (
            <div key={first + offset} className="row code">
              <span className="line-number" title="Reported at this frame">
                {frame}
              </span>
              <span className="grow" title={line}>
                {line}
              </span>
            </div>
          ) : (
            <ProblemRow key={first + offset} problem={line} />
          ),
        )
      }
    </VirtualList>
  );
}

/** Play repeats a file's own warnings when it first needs that file. */
const isAmong = (problems: Problem[], { file, message }: Problem) =>
  problems.some((other) => other.file === file && other.message === message);

export function Console() {
  const shown = useWorkspace((workspace) => workspace.console);
  const inFiles = useSession((session) => session.problems);
  // Output scrolls on, so these are listed here too, until the next Play.
  const inPlay = useQuery('play.problems', {}).data?.problems ?? [];
  const problems = [...inPlay.filter((problem) => !isAmong(inFiles, problem)), ...inFiles];
  const worst = problems.some(({ severity }) => severity === 'error') ? 'error' : 'warning';
  const count = problems.length > 0 && <span className={`badge ${worst}`}>{problems.length}</span>;
  const clear = () => useSession.setState({ output: [] });
  return (
    <section className="panel" aria-label="Console">
      <header className="flush">
        <Tabs
          tabs={[
            { id: 'Problems', label: <>Problems {count}</> },
            { id: 'Output', label: 'Output' },
            { id: 'Init states', label: 'Init states' },
            { id: 'Systems', label: 'Systems' },
            { id: 'Network', label: 'Network' },
          ]}
          active={shown}
          onChange={(console) => useWorkspace.setState({ console })}
        />
        <Obstacle />
        {shown === 'Output' && <IconButton icon={Eraser} label="Clear" onClick={clear} />}
        {shown === 'Problems' && problems.length > inFiles.length && (
          <IconButton
            icon={Eraser}
            label="Clear those from play"
            onClick={() => void edit('play.clear_problems', {})}
          />
        )}
      </header>
      {shown === 'Problems' && <Problems problems={problems} />}
      {shown === 'Output' && <Output />}
      {shown === 'Init states' && <InitStates />}
      {shown === 'Systems' && <Systems />}
      {shown === 'Network' && <Network />}
    </section>
  );
}
