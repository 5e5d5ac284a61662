// Hands Dash the components and clientside callbacks that the Python layout names.

import * as callbacks from "./callbacks.js";
import { Markup } from "./components.js";
import { lastAction, send } from "./outbox.js";
import { SampleTable } from "./sample-table.js";
import { isDrawn, stages } from "./scenes.js";
import { retryLostCallbacks } from "./server.js";
import { listenToTyping } from "./typed.js";

window.hatspace_components = { Markup, SampleTable };
(window.dash_clientside ??= {}).hatspace = { ...callbacks };
retryLostCallbacks();
listenToTyping();

// For scripts that drive the page, such as the tests and benchmarks.
window.hatspace = { stages, send, lastAction, isDrawn };
