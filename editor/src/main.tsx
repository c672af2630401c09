import '@xyflow/react/base.css';
import { createRoot } from 'react-dom/client';
import { answerImportRefusal } from './project/imported';
import { isOutOfReach, RequestError } from './server/connection';
import { App } from './shell/App';
import { followServer } from './shell/follow';
import { guardUnload } from './shell/unsaved';
import { startSession } from './state/session';
import './styles/base.css';
import './styles/forms.css';
import './styles/graph.css';
import './styles/overlays.css';
import './styles/panels.css';
import './styles/play.css';
import './styles/shell.css';
import { messageOf, toast } from './ui/toasts';

// An action that fails simply stops, and the reason is shown from here.
addEventListener('unhandledrejection', (event) => {
  // A banner says that the server is gone.
  const isShown = isOutOfReach(event.reason) || answerImportRefusal(event.reason);
  if (!isShown) toast(messageOf(event.reason));
  if (event.reason instanceof RequestError) event.preventDefault();
});

addEventListener('beforeunload', guardUnload);
followServer();
startSession();
createRoot(document.body.appendChild(document.createElement('div'))).render(<App />);
