import { startAddress } from "./address.js";
import { listenToControls } from "./controls.js";
import { startDashPages } from "./dash-pages.js";
import { startExplore } from "./explore.js";
import { startPresenter } from "./presenter.js";
import { startSharing } from "./share.js";
import { State } from "./state.js";
import { startUploads } from "./upload.js";

const state = new State();
const stages = startExplore(state);
const go = startAddress(state);
listenToControls(state);
startPresenter(state);
startUploads(state);
startSharing(state, Object.values(stages));
startDashPages(state, go);

// For scripts that drive the page, such as the tests and benchmarks.
window.hatspace = { state, stages };
