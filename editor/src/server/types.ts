// The data of docs/editor-protocol.md.
import type { Base, Options } from './declared';

export type File = string;
export type Address = string;
export type Where = { file: File } | { live: true };
export type Value = string | Value[] | { [member: string]: Value };

export interface Type {
  name: string;
  kind:
    | ('bool' | 'int' | 'float' | 'string' | 'enum' | 'vector' | 'tag' | 'class' | 'ref')
    | 'scene'
    | ('map' | 'curve' | 'query')
    | ('binding' | 'struct' | 'array' | 'tags' | 'event');
  count?: number;
  options?: string[];
  class?: string;
  item?: Type;
  members?: { name: string; type: Type }[];
  zero: Value;
}

export interface Problem {
  severity: 'error' | 'warning' | 'note';
  code: string;
  message: string;
  file?: File;
  line?: number;
  address?: Address;
  graph?: string;
  node?: string;
  pin?: string;
  in_play?: boolean;
}

export interface ProjectFile {
  path: File;
  kind: 'prefab' | 'scene' | 'interface' | 'tags' | 'struct' | 'enum' | 'project';
  /** Of the class, struct or enum that it declares. */
  name?: string;
  class?: string;
  extends?: string;
  /** A prefab that is neither an actor nor a component. */
  is_data?: boolean;
  unsaved: boolean;
  conflict: boolean;
  missing: boolean;
  imported: boolean;
  moved_from?: File;
}

export interface Project {
  name: string;
  start: File | null;
  named: File | null;
  revision: number;
  in_game: boolean;
  undo: string | null;
  redo: string | null;
  /** Changes when `files` does. */
  listing: string;
  files: ProjectFile[];
  /** Those that the next save removes from the disk. */
  removed: File[];
  lacks: { settings: boolean; module: boolean };
  journal: { recovered: number; failure: string | null; notice: string | null };
}

export interface ClassChoice {
  name: string;
  parent: string | null;
  kind: 'actor' | 'component' | 'object' | 'interface';
  abstract: boolean;
  file: File | null;
}

export interface Named {
  address: Address;
  name: string;
  class: string;
}

export interface Row extends Named {
  kind: 'actor' | 'component';
  depth: number;
  parent: Address | null;
  has_children: boolean;
  expanded: boolean;
  enabled: boolean;
  is_prefab: boolean;
  inherited: boolean;
  matches: boolean;
}

/** The parts of a value that differ among the selected objects: all of it, or some by their keys. */
export type Mixed = true | { [part: string]: Mixed | undefined };

/** An edit to one part of a value, which leaves each selected object the rest of its own. */
export interface PartEdit {
  path?: (number | string)[];
  value?: Value;
  axis?: number;
  angle?: number;
  change?: 'add' | 'remove' | 'move_up' | 'shift';
  index?: number;
}

export type Leftover = { property: string; value?: string } | { target: Address };

export interface Property {
  name: string;
  owner: string;
  type: Type;
  value: Value;
  min?: number;
  max?: number;
  tooltip?: string;
  /** For a set of collision channels: their names, by bit. */
  channels?: (string | null)[];
  read_only: boolean;
  mixed?: Mixed;
  /** Names that this file gives it and that its type lacks, such as an enum's removed member. */
  unknown?: string;
  overridden: boolean;
  bases: { file: File; class: string }[];
}

export interface Feature {
  name: string;
  state: string | null;
  finished: boolean;
  waits_for: string | null;
}

export interface Details extends Named {
  class_file: File | null;
  kind: 'actor' | 'component';
  inherited: boolean;
  properties: Property[];
  components: Named[];
  leftovers: Leftover[];
  features?: Feature[];
  explanations?: string;
}

/** Twelve numbers: the three axes, and then the origin. */
export type Matrix = string;

export interface Placement {
  address: Address;
  matrix: Matrix;
}

export type Tool = 'translate' | 'rotate' | 'scale';

export interface Parameter {
  name: string;
  type: string;
  /** Its default. In an edit, null takes that away. */
  value?: Value | null;
}

export interface Variable extends Parameter {
  options: Options;
}

export interface Signature {
  name: string;
  parameters: Variable[];
  result: string | null;
  options: Options;
}

export interface NewParameter extends Variable {
  /** The name that it has had so far, or null for a new one. */
  from: string | null;
}

export type CallableKind = 'function' | 'event' | 'dispatcher';

export interface Member {
  kind: CallableKind | 'variable' | 'local' | 'graph' | 'file' | 'object' | 'member' | 'tag';
  name: string;
  graph?: string;
  parameter?: string;
}

export interface FormerNames extends Member {
  was: string;
}

export interface Members {
  name: string;
  kind: 'prefab' | 'interface' | 'struct' | 'enum';
  extends: string;
  bases: Base[];
  variables: Variable[];
  functions: Signature[];
  events: Signature[];
  dispatchers: Signature[];
  locals: (Variable & { graph: string })[];
  former_names: FormerNames[];
  implements: string[];
  graphs: string[];
}

export interface Pin {
  name: string;
  output: boolean;
  exec: boolean;
  type: Type | null;
  value?: Value;
  spare: boolean;
  wireable: boolean;
  fallback?: string;
  takes_text?: boolean;
}

/** An input and an output of one node may share a name, so "node.pin" alone does not say which. */
export interface Socket {
  pin: string;
  output: boolean;
}

export interface NodeSpec {
  type: string;
  name?: string;
  class?: string;
  of?: string;
  function?: string;
}

export interface GraphNode extends NodeSpec {
  id: string;
  title: string;
  /** Decides the colour of its title. */
  family: 'event' | 'cast' | 'flow' | 'action' | 'pure' | 'reroute';
  x: number | null;
  y: number | null;
  pins: Pin[];
  problems: Problem[];
  breakpoint: boolean;
  types?: TypeFamily;
  cases?: Type;
}

export type TypeFamily = 'any' | 'number' | 'arithmetic' | 'compound';

export interface Readings {
  values: Record<string, string>;
  inputs: string[];
  /** The game runs another version of the graph, so there are no values. */
  outdated: boolean;
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Comment extends Box {
  id: string;
  text: string;
}

export interface Wire {
  from: string;
  to: string;
}

export interface Graph {
  nodes: GraphNode[];
  wires: Wire[];
  comments: Comment[];
  problems: Problem[];
}

export interface InGraph {
  file: File;
  graph: string;
}

export interface Place extends InGraph {
  node: string;
}

export interface InputKey {
  action: string;
  key: string;
  value: number[];
}

export interface StackEntry extends Place {
  event: string;
  /** Null in a data prefab's graph, or if the object has been destroyed. */
  address: Address | null;
  name: string;
  class: string;
}

export interface PlayState {
  state: 'stopped' | 'playing' | 'paused';
  file: File | null;
  frame: number;
  time: number;
  breakpoint: (StackEntry & { stack: StackEntry[]; fault: string | null }) | null;
  /** What keeps the last edits from reaching the game. */
  obstacle: Problem | null;
  /** The server's and then each client's, in Play with clients. */
  worlds: PlayedWorld[] | null;
}

export interface PlayedWorld {
  name: string;
  shown: boolean;
  objects: number;
  /** In milliseconds. */
  round_trip: number;
  bytes_sent: number;
  waits_for: string | null;
}

export interface LinkConditions {
  loss: number;
  latency: number;
}
