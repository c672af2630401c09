// The protocol's data for forms, grids and imports.
import type { File, FormerNames, Type, Value } from './types';

/** Attributes by name. An empty text stands for one that is not there. */
export type Options = Record<string, string | undefined>;

export interface Field {
  name: string;
  kind: 'text' | 'flag' | 'class' | 'type' | 'tag' | 'state' | 'scene' | 'property';
  /** The texts that it may have, if they are few and fixed. */
  choices?: string[];
}

export interface Form {
  fields: Field[];
  /** The tags of the declarations that can be added to it. */
  holds: string[];
  ordered: boolean;
}

export interface Declaration {
  tag: string;
  options: Options;
  children: Declaration[];
}

export interface RootDeclaration extends Declaration {
  former_names: FormerNames[];
}

export interface InheritedMember {
  kind: 'variable' | 'dispatcher' | 'function' | 'overridable' | 'interface' | 'feature' | 'graph';
  name: string;
  detail: string;
}

export interface Base {
  class: string;
  file: File | null;
  members: InheritedMember[];
}

export interface Column {
  name: string;
  type: Type;
  tooltip?: string;
  read_only: boolean;
}

export interface GridRow {
  class: string;
  file: File;
  /** Null for a prefab with errors. */
  values: Value[] | null;
  /** By property, as in the details. */
  unknown?: Record<string, string | undefined>;
}

export interface Grid {
  columns: Column[];
  rows: GridRow[];
}

export interface CellEdit {
  class: string;
  property: string;
  /** Null takes the prefab's own value away. */
  value: Value | null;
}

export interface Source {
  path: string;
  makes: '.prefab' | '.tags';
}
