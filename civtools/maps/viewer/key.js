/** The names, colors and icons that are embedded in the page. They are defined in Python. */

import { dataOf } from "viewer/dom.js";
/** @import {MapKey} from "./types.js" */

/** @type {MapKey} */
export const KEY = dataOf("map-key");
export const ART = KEY.art;
export const COLORS = KEY.colors;
