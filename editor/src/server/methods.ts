// The methods and notifications of docs/editor-protocol.md, each as [parameters, result].
import type * as D from './declared';
import type * as T from './types';
import type { Changes } from './view';

type None = Record<string, never>;
interface InFile {
  file: T.File;
}
type OnObject = InFile & { address: T.Address };
type OnObjects = InFile & { addresses: T.Address[] };
type OnMember = InFile & { name: string };
type NewSignature = OnMember & {
  new_name?: string;
  parameters: T.NewParameter[];
  result: string | null;
  options: D.Options;
};
type OnVariable = OnMember & { graph?: string };
type OnDeclaration = InFile & { path: number[] };
type OnPin = T.InGraph & T.Socket;
interface At {
  x: number;
  y: number;
}

export interface ClassFilter {
  base?: string;
  purpose?: 'value' | 'add' | 'extend' | 'interface';
  file?: T.File;
}

export type RowFilter = T.Where & { expanded: T.Address[]; search: string };
export type Move = At & Partial<T.Box> & { id: string };

interface Methods {
  'project.create': [None, None];
  'project.get': [
    { listing?: string },
    Omit<T.Project, 'files'> & Partial<T.Project> & { settings?: T.ProjectFile | null },
  ];
  'project.problems': [{ quick?: boolean }, { problems: T.Problem[] }];
  'project.undo': [{ since_play?: boolean }, { file: T.File | null }];
  'project.redo': [{ since_play?: boolean }, { file: T.File | null }];
  'project.save': [{ file?: T.File; overwrite?: T.File[] }, { saved: T.File[]; removed: T.File[] }];
  'file.create': [{ kind: string; name: string; folder: string; extends?: string }, InFile];
  'file.reload': [InFile & { drop?: boolean; revert?: T.File[]; discard?: T.File[] }, None];
  'file.move': [{ moves: { file: T.File; to: T.File }[] }, None];
  'folder.move': [{ folder: string; to: string }, None];
  'file.users': [{ files: T.File[] }, { users: T.File[] }];
  'file.delete': [{ files: T.File[] }, None];
  'file.unlink_import': [InFile, None];
  'file.text': [InFile, { text: string }];

  'choices.classes': [ClassFilter, { classes: T.ClassChoice[] }];
  'choices.objects': [
    T.Where & { class: string; search: string },
    { objects: T.Named[]; total: number },
  ];
  'choices.listeners': [
    T.Where & { address: T.Address; property: string; listener: T.Address },
    { functions: string[] },
  ];
  'choices.tags': [None, { tags: { name: string; parent: string | null; comment: string }[] }];
  'choices.types': [{ among?: T.TypeFamily }, { types: string[] }];
  'choices.type': [{ name: string }, T.Type];
  'choices.forms': [None, { forms: Record<string, D.Form | undefined> }];
  'choices.states': [None, { states: string[] }];
  'tags.add': [{ name: string }, None];

  'declaration.get': [InFile, D.RootDeclaration];
  'declaration.add': [OnDeclaration & { tag: string; options: D.Options }, None];
  'declaration.set': [OnDeclaration & { options: D.Options }, None];
  'declaration.remove': [OnDeclaration, None];
  'declaration.move_up': [OnDeclaration, None];

  'grid.get': [{ class: string }, D.Grid];
  'grid.set': [{ cells: D.CellEdit[] }, None];

  'import.sources': [None, { sources: D.Source[] }];
  'import.upload': [
    {
      folder: string;
      name: string;
      size: number;
      offset: number;
      data: string;
      replace: boolean;
      batch: string;
    },
    { path: string },
  ];
  'import.withdraw': [{ batch: string }, None];
  'import.run': [InFile & { source: string; scene: string }, InFile];
  'import.again': [InFile, None];

  'outline.rows': [
    RowFilter & { first?: number; count: number; reveal?: T.Address },
    { rows: T.Row[]; total: number; index?: number; ancestors?: T.Address[] },
  ];
  'object.add': [
    InFile & { class: string; name: string; parent: T.Address; position?: T.Value },
    { address: T.Address },
  ];
  'object.rename': [OnObject & { name: string }, None];
  'object.reparent': [OnObjects & { parent: T.Address; before?: T.Address }, None];
  'object.duplicate': [OnObjects, { addresses: T.Address[] }];
  'object.delete': [OnObjects, None];
  'object.make_prefab': [OnObject & { name: string }, OnObject];
  'outline.addresses': [RowFilter & { first?: number; count?: number }, { addresses: T.Address[] }];
  'object.missing': [T.Where & { addresses: T.Address[] }, { addresses: T.Address[] }];
  'object.names': [T.Where & { addresses: T.Address[] }, { objects: (T.Named | null)[] }];
  'object.details': [T.Where & { address: T.Address; others?: T.Address[] }, T.Details];
  'object.set': [T.Where & T.PartEdit & { addresses: T.Address[]; property: string }, None];
  'object.revert': [OnObjects & T.Leftover, None];
  'object.apply': [OnObjects & { property: string; base: T.File }, None];

  'view.changes': [T.Where & { since: number }, Changes];
  'view.cells': [T.Where & { address: T.Address; chunks: number[][] }, { chunks: string[] }];
  'view.files': [{ paths: T.File[] }, { files: { stamp?: number; problem?: string }[] }];
  'view.cancel': [{ gesture: string }, None];
  'view.place': [T.Where & { tool: T.Tool; placements: T.Placement[] }, None];

  'class.get': [InFile, T.Members];
  'class.extend': [InFile & { base: string }, None];
  'class.implement': [InFile & { interface: string; remove?: boolean }, None];
  'variable.add': [OnVariable & T.Variable, None];
  'variable.change': [OnVariable & Partial<T.Variable> & { new_name?: string }, None];
  'variable.remove': [OnVariable, None];
  'function.set': [NewSignature, None];
  'function.remove': [OnMember, None];
  'event.set': [NewSignature, None];
  'event.remove': [OnMember, None];
  'dispatcher.set': [NewSignature, None];
  'dispatcher.remove': [OnMember, None];
  'member.rename': [InFile & T.Member & { new_name: string }, InFile];
  'member.uses': [
    InFile & T.Member,
    { uses: (InFile & Partial<T.Problem>)[]; notes?: T.Problem[] },
  ];
  'member.forget': [InFile & T.Member, None];

  'graph.create': [OnMember, None];
  'graph.delete': [OnMember, None];
  'graph.get': [T.InGraph, T.Graph];
  'graph.palette': [
    T.InGraph & Partial<T.Socket> & { search: string },
    { entries: { title: string; category: string; node: T.NodeSpec }[] },
  ];
  'graph.targets': [OnPin, { pins: string[] }];
  'graph.add': [
    T.InGraph & At & Partial<T.Socket> & { node: T.NodeSpec; to?: string },
    { id: string },
  ];
  'graph.wire': [T.InGraph & T.Wire, None];
  'graph.remove': [T.InGraph & { ids?: string[]; wires?: T.Wire[] }, None];
  'graph.move': [T.InGraph & { moves: Move[] }, None];
  'graph.set': [OnPin & { value: T.Value | null }, None];
  'graph.set_type': [T.Place & { of: string | null }, None];
  'graph.set_case': [T.InGraph & { pin: string; value: string }, None];
  'graph.promote': [OnPin & At, { id: string; name: string }];
  'graph.collapse': [
    T.InGraph & At & { ids: string[]; name: string },
    { call: string; event: string; return?: string },
  ];
  'graph.comment': [T.InGraph & Partial<T.Comment>, { id: string }];
  'graph.copy': [T.InGraph & { ids: string[] }, { text: string }];
  'graph.paste': [T.InGraph & At & { text: string }, { ids: string[] }];

  'play.start': [Partial<InFile & T.LinkConditions & { clients: number }>, T.PlayState];
  'play.link': [T.LinkConditions, None];
  'play.show': [{ world: number }, T.PlayState];
  'play.pause': [None, T.PlayState];
  'play.resume': [None, T.PlayState];
  'play.step': [None, T.PlayState];
  'play.stop': [None, T.PlayState];
  'play.get': [None, T.PlayState];
  'play.breakpoint': [T.Place & { enabled: boolean; condition?: string }, None];
  'play.condition': [T.Place, { condition: string | null }];
  'play.keys': [None, { keys: T.InputKey[] }];
  'play.input': [{ action: string; value: number[] }, None];
  'play.pins': [T.InGraph, T.Readings];
  'play.problems': [None, { problems: T.Problem[] }];
  'play.clear_problems': [None, None];
  'play.systems': [
    None,
    {
      systems: { name: string; state: Record<string, unknown> }[];
      objects: (T.Named & { explanations: string })[];
    },
  ];
  'play.states': [
    None,
    { order: string[]; actors: (T.Named & { features: T.Feature[] })[]; total: number },
  ];
}

export type Method = keyof Methods;
export type Params<M extends Method> = Methods[M][0] | (Methods[M][0] & { gesture: string });
export type Result<M extends Method> = Methods[M][1];

export type Played = T.PlayState & { output: string[]; problems: T.Problem[]; ran: T.Place[] };
export type Notification =
  { method: 'changed'; params: { revision: number } } | { method: 'played'; params: Played };
