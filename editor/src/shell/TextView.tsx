// A file as a save would write it, to read.
import { useMemo } from 'react';
import { useQuery } from '../server/queries';
import type { File } from '../server/types';
import { useSpotlight } from '../state/workspace';
import { Hint } from '../ui/controls';
import { VirtualList } from '../ui/VirtualList';

export function TextView({ file }: { file: File }) {
  const { data, error } = useQuery('file.text', { file });
  const lines = useMemo(() => data?.text.split(/\r\n?|\n/) ?? [], [data]);
  const spotlight = useSpotlight();
  const reveal = useMemo(
    () => (spotlight.line ? { index: spotlight.line - 1 } : undefined),
    [spotlight],
  );
  if (error) return <Hint>{error}</Hint>;
  return (
    <VirtualList role="document" aria-label="Text" count={lines.length} reveal={reveal}>
      {(first, end) =>
        lines.slice(first, end).map((text, offset) => (
          <div
            key={first + offset}
            className="row code"
            aria-selected={first + offset === reveal?.index}
          >
            <span className="line-number">{first + offset + 1}</span>
            <span className="grow" title={text}>
              {text}
            </span>
          </div>
        ))
      }
    </VirtualList>
  );
}
