// What the server has told the page as a whole: the project, its problems and the game.
import { create } from 'zustand';
import { call, connect, query } from '../server/connection';
import { latestOnly } from '../server/latest';
import type { Played } from '../server/methods';
import { getProject, refresh, showRevision, watch } from '../server/queries';
import type { File, Place, PlayState, Problem, Project } from '../server/types';

const KEPT_LINES = 10_000;
// Checking the whole project can wait until a run of edits pauses.
const CHECK_DELAY_MS = 300;

interface OutputLine {
  frame: number;
  line: string | Problem;
}

interface Session {
  connection: 'connecting' | 'open' | 'lost';
  project?: Project;
  problems: Problem[];
  play: PlayState;
  output: OutputLine[];
  /** For each node that has run in this play, how many reports have named it. */
  runs: Map<string, number>;
}

export const useSession = create<Session>(() => ({
  connection: 'connecting',
  problems: [],
  play: {
    state: 'stopped',
    file: null,
    frame: 0,
    time: 0,
    breakpoint: null,
    obstacle: null,
    worlds: null,
  },
  output: [],
  runs: new Map(),
}));

export const placeKey = ({ file, graph, node }: Place) => JSON.stringify([file, graph, node]);
export const useIsPlaying = () => useSession(({ play }) => play.state !== 'stopped');
export const findFile = (project: Project | undefined, path: File | null) =>
  project?.files.find((file) => file.path === path);

function onPlayed({ output, problems, ran, ...play }: Played) {
  useSession.setState((before) => {
    const runs = new Map(before.runs);
    for (const key of ran.map(placeKey)) runs.set(key, (runs.get(key) ?? 0) + 1);
    if (play.state === 'stopped') runs.clear();
    // A game that has stopped has no frame any more, so its last words are of the one before.
    const { frame } = play.state === 'stopped' ? before.play : play;
    const lines = [...output, ...problems].map((line) => ({ frame, line }));
    const kept = lines.length ? [...before.output, ...lines].slice(-KEPT_LINES) : before.output;
    return { play, runs, output: kept };
  });
  if (play.state !== 'stopped') void refresh('live');
}

export function startSession() {
  const check = latestOnly();
  let checkTimer: number | undefined;
  async function askForProject() {
    useSession.setState({ project: await getProject() });
    clearTimeout(checkTimer);
    checkTimer = window.setTimeout(() => {
      void check(async () => useSession.setState(await query('project.problems', { quick: true })));
    }, CHECK_DELAY_MS);
  }
  const inTurn = latestOnly();
  watch({ live: false, ask: () => inTurn(askForProject) });

  connect({
    onOpen() {
      useSession.setState({ connection: 'open' });
      void call('play.get', {}).then((play) => useSession.setState({ play }));
      void refresh('all');
    },
    onClose: () => useSession.setState({ connection: 'lost' }),
    onNotification({ method, params }) {
      if (method === 'changed') void showRevision(params.revision);
      else onPlayed(params);
    },
  });
}
