// One row of a list of members, with the buttons that show while it is pointed at.
import { Pencil, Plus, Search, Trash2 } from 'lucide-react';
import type { HTMLAttributes, MouseEvent, ReactNode } from 'react';
import { IconButton } from '../ui/controls';

interface Props extends HTMLAttributes<HTMLDivElement> {
  name: string;
  detail?: string;
  /** Buttons before the usual ones. */
  tools?: ReactNode;
  onFindUses?: () => unknown;
  onEdit?: () => void;
  onRemove?: () => unknown;
}

export function MemberRow(props: Props) {
  const { name, detail, tools, onFindUses, onEdit, onRemove, children, ...rest } = props;
  return (
    <div role="listitem" className="row member-row" onDoubleClick={onEdit} {...rest}>
      {children}
      <span className="grow">{name}</span>
      <span className="detail">{detail}</span>
      {tools}
      {onFindUses && (
        <IconButton icon={Search} label={`Find uses of ${name}`} onClick={onFindUses} />
      )}
      {onEdit && <IconButton icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />}
      {onRemove && <IconButton icon={Trash2} label={`Remove ${name}`} onClick={onRemove} />}
    </div>
  );
}

export function adder(label: string, onClick: (event: MouseEvent) => unknown) {
  return <IconButton icon={Plus} label={label} onClick={onClick} />;
}
