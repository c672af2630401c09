// A titled box behind a group of nodes.
import { NodeResizer, type NodeProps } from '@xyflow/react';
import { useState } from 'react';
import { edit } from '../server/queries';
import { TextField } from '../ui/fields';
import { useSurroundings } from './context';
import type { CommentNode } from './flow';

export function CommentView({ id, data: { comment }, selected }: NodeProps<CommentNode>) {
  const { actions } = useSurroundings();
  const [editing, setEditing] = useState(false);
  return (
    <div className="comment">
      <NodeResizer
        isVisible={selected}
        minWidth={96}
        minHeight={56}
        onResizeEnd={(_, { x, y, width, height }) =>
          void actions.move([{ id, x, y, width, height }])
        }
      />
      <header title="Double-click to write" onDoubleClick={() => setEditing(true)}>
        {editing ? (
          <TextField
            label="Comment"
            autoFocus
            multiline
            value={comment.text}
            onCommit={(text) => edit('graph.comment', { ...actions.place, id, text })}
            onDone={() => setEditing(false)}
          />
        ) : (
          comment.text
        )}
      </header>
    </div>
  );
}
