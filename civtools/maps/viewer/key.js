/** The names, colours and icons that came with the page. They are declared in Python. */

import { dataOf } from "viewer/dom.js";
/** @import {MapKey} from "./types.js" */

/** @type {MapKey} */
export const KEY = dataOf("map-key");
export const ART = KEY.art;
export const COLORS = KEY.colors;
