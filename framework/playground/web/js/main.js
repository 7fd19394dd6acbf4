// Each part of the page subscribes to what it shows when it is imported.

import "./composer.js";
import "./inspector-interactions.js";
import "./inspector-stored.js";
import "./place.js";
import "./sidebar.js";
import "./timeline.js";
import "./toolbar.js";
import "./welcome.js";
import "./loop.js";
import { look } from "./live.js";
import { refreshRelativeTimes } from "./time.js";

look(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
setInterval(refreshRelativeTimes, 1000);
