// Says why the last edits have not reached the game that is playing.
import { useSession } from '../state/session';

export function Obstacle() {
  const obstacle = useSession(({ play }) => play.obstacle);
  return (
    obstacle && (
      <p className="obstacle warning" title={obstacle.message}>
        The game plays on without the last edits: {obstacle.file && `${obstacle.file}: `}
        {obstacle.message}
      </p>
    )
  );
}
