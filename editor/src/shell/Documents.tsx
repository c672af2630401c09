// The middle of the window: a tab for each open file, and the view of the one in front.
import { FileText, Gamepad2, Table2, X } from 'lucide-react';
import { lazy, Suspense } from 'react';
import { baseName, FILE_ICONS } from '../common/looks';
import { DataView } from '../details/DataView';
import { GraphEditor } from '../graph/GraphEditor';
import { GridView } from '../grid/GridView';
import { gridClassOf } from '../grid/tabs';
import { DeclarationsView } from '../members/DeclarationsView';
import { createCommands } from '../project/create';
import { FileMark } from '../project/FileMark';
import { call } from '../server/connection';
import type { Project, ProjectFile } from '../server/types';
import { findFile } from '../state/session';
import * as workspace from '../state/workspace';
import { CommandButton, IconButton, Tabs } from '../ui/controls';
import { FileBanner } from './FileBanner';
import { TextView } from './TextView';

const Viewport = lazy(() => import('../viewport/Viewport'));

const VIEW_LABELS = {
  viewport: 'Viewport',
  properties: 'Properties',
  graph: 'Graph',
  declarations: 'Declarations',
  grid: 'Grid',
  text: 'Text',
};
const VIEWS: Record<ProjectFile['kind'], workspace.Tab['view'][]> = {
  prefab: ['viewport', 'graph', 'text'],
  scene: ['viewport', 'declarations', 'text'],
  interface: ['text'],
  tags: ['declarations', 'text'],
  struct: ['declarations', 'text'],
  enum: ['declarations', 'text'],
  project: ['declarations', 'text'],
};

function viewsOf(file: ProjectFile): workspace.Tab['view'][] {
  if (!file.is_data) return VIEWS[file.kind];
  return file.extends === 'FunctionLibrary' ? ['graph', 'text'] : ['properties', 'graph', 'text'];
}

function bringIntoSight(tab: HTMLElement | null) {
  tab?.scrollIntoView({ inline: 'nearest' });
}

function FileTab({ path, file }: { path: string; file?: ProjectFile }) {
  const active = workspace.useWorkspace((state) => state.active === path);
  const isGame = path === workspace.GAME_TAB;
  const grid = gridClassOf(path);
  const Icon = isGame ? Gamepad2 : grid ? Table2 : file ? FILE_ICONS[file.kind] : FileText;
  const close = () => workspace.closeTabs((other) => other === path);
  return (
    <div
      ref={active ? bringIntoSight : undefined}
      className="file-tab"
      onAuxClick={(event) => !isGame && event.button === 1 && close()}
    >
      <button
        role="tab"
        aria-selected={active}
        title={path}
        onClick={() => workspace.openFile(path)}
      >
        <Icon className={file?.kind} />
        {isGame ? 'Game' : (grid ?? baseName(path))}
        {file && <FileMark file={file} />}
      </button>
      {!isGame && <IconButton icon={X} label="Close" onClick={close} />}
    </div>
  );
}

/** A prefab that keeps its nodes in named graphs should not seem to have none. */
async function showView({ file, graph }: workspace.Tab, view: workspace.Tab['view']) {
  const named =
    view === 'graph' && !graph && (await call('class.get', { file })).graphs.find(Boolean);
  if (named && !(await call('graph.get', { file, graph })).nodes.length) {
    workspace.changeTab(file, { graph: named });
  }
  workspace.changeTab(file, { view });
}

function Welcome() {
  return (
    <div className="welcome">
      <p>Double-click a file in the project, or make one.</p>
      <div>
        {createCommands('').map((command) => (
          <CommandButton key={command.label} command={command} className="button">
            {command.label}
          </CommandButton>
        ))}
      </div>
    </div>
  );
}

export function Documents({ project }: { project: Project }) {
  const tabs = workspace.useWorkspace((state) => state.tabs);
  const tab = workspace.useActiveTab();
  if (!tab) return <Welcome />;
  const file = findFile(project, tab.file);
  const views = file ? viewsOf(file) : [tab.view];
  const view = views.includes(tab.view) ? tab.view : (views[0] ?? 'text');
  return (
    <main className="panel">
      <header className="flush">
        <div
          role="tablist"
          aria-label="Open files"
          className="tabs file-tabs"
          onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}
        >
          {tabs.map(({ file: path }) => (
            <FileTab key={path} path={path} file={findFile(project, path)} />
          ))}
        </div>
        <Tabs
          tabs={views.map((id) => ({ id, label: VIEW_LABELS[id] }))}
          active={view}
          onChange={(next) => void showView(tab, next)}
        />
      </header>
      {file && <FileBanner file={file} />}
      <Suspense>{view === 'viewport' && <Viewport tab={tab} />}</Suspense>
      {view === 'properties' && file && <DataView key={tab.file} tab={tab} file={file} />}
      {view === 'graph' && (
        <GraphEditor key={`${tab.file}#${tab.graph}`} file={tab.file} graph={tab.graph} />
      )}
      {view === 'declarations' && <DeclarationsView key={tab.file} file={tab.file} />}
      {view === 'grid' && <GridView key={tab.file} className={gridClassOf(tab.file) ?? ''} />}
      {view === 'text' && <TextView key={tab.file} file={tab.file} />}
    </main>
  );
}
