// Two panes with a bar between them that can be dragged.
import { useState, type PointerEvent, type ReactNode } from 'react';

const LEAST_SIZE = 90;

interface Props {
  /** The side of the pane whose size is kept. The other pane takes the rest. */
  side: 'left' | 'right' | 'bottom';
  size: number;
  pane: ReactNode;
  children: ReactNode;
}

export function Split({ side, size: initialSize, pane, children }: Props) {
  const [size, setSize] = useState(initialSize);
  function drag({ currentTarget: bar, pointerId, clientX, clientY }: PointerEvent) {
    const box = bar.parentElement?.getBoundingClientRect();
    if (!box || !bar.hasPointerCapture(pointerId)) return;
    const wanted = {
      left: clientX - box.left,
      right: box.right - clientX,
      bottom: box.bottom - clientY,
    }[side];
    const room = side === 'bottom' ? box.height : box.width;
    setSize(Math.max(LEAST_SIZE, Math.min(wanted, room - LEAST_SIZE)));
  }
  return (
    <div className={`split ${side}`}>
      <div className="pane rest">{children}</div>
      {pane && (
        <>
          <div
            role="separator"
            onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
            onPointerMove={drag}
          />
          <div className="pane" style={{ flexBasis: size }}>
            {pane}
          </div>
        </>
      )}
    </div>
  );
}
