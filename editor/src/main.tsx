import '@xyflow/react/base.css';
import { createRoot } from 'react-dom/client';
import { RequestError } from './server/connection';
import { App } from './shell/App';
import { followServer } from './shell/follow';
import { startSession } from './state/session';
import './styles/base.css';
import './styles/graph.css';
import './styles/overlays.css';
import './styles/panels.css';
import './styles/shell.css';
import { messageOf, toast } from './ui/toasts';

// An action that fails simply stops, and the reason is shown from here.
addEventListener('unhandledrejection', (event) => {
  toast(messageOf(event.reason));
  if (event.reason instanceof RequestError) event.preventDefault();
});

followServer();
startSession();
createRoot(document.body.appendChild(document.createElement('div'))).render(<App />);
