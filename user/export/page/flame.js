// SPDX-License-Identifier: GPL-2.0-only
// Draws a graph on a canvas, so that the cost follows the pixels and not the call paths.

const ROW_HEIGHT = 18;
const MIN_FRAME_WIDTH = 0.5;
/** Browsers draw nothing at all on a canvas that is higher. */
const MOST_CANVAS_PIXELS = 32000;
const INK = "#1c2128";
const MATCH_COLOUR = "#d98cf5";
const REST_COLOUR = "#dfe3e8";

/**
 * @typedef {object} Box A frame's place in its row.
 * @property {Frame} frame
 * @property {number} x
 * @property {number} width
 * @property {Frame[]} [rest] It stands for all of these, each too narrow to draw.
 *
 * @typedef {object} Scene
 * @property {Frame} zoom The frame that fills the width.
 * @property {(frame: Frame) => string} colour
 * @property {Uint8Array | null} matches By function.
 * @property {number} chosen The function to outline.
 */

/**
 * Warm for the kernel proper, green for modules, blue for user space, and grey for what is no
 * function. The shade follows the name, so a function looks the same everywhere.
 * @param {FunctionInfo} info
 */
function functionColour({ name, module, root, user }) {
	let hash = 0;

	for (let i = 0; i < name.length; i++)
		hash = (hash * 31 + name.charCodeAt(i)) % 9973;
	if (root)
		return "hsl(215, 18%, 80%)";
	if (user)
		return `hsl(${185 + hash % 30}, 70%, ${68 + hash % 11}%)`;
	const kernel = !module || module === "vmlinux";

	return `hsl(${(kernel ? 12 : 95) + hash % 36}, ${kernel ? 88 : 50}%, ${66 + hash % 11}%)`;
}

/**
 * Cuts a name to so many letters. System calls differ only after their prefix, which goes first.
 * @param {string} name
 * @param {number} room
 */
function shorten(name, room) {
	if (name.length > room)
		name = name.replace(/^__(x64|ia32|arm64)_(sys_)?/, "\u2026");
	return name.length > room ? name.slice(0, room - 1) + "\u2026" : name;
}

/**
 * Calibration can leave a frame with less than its children. They are then narrowed in
 * proportion, so that the frame keeps its true width.
 * @param {Box} box
 * @returns {Box[]}
 */
function childBoxes({ frame, x, width }) {
	const weights = frame.children.map(child => Math.max(child.weight, 0));
	const whole = Math.max(weights.reduce((sum, weight) => sum + weight, 0), frame.weight);

	return frame.children.map((child, i) => {
		const box = { frame: child, x, width: whole > 0 ? width * weights[i] / whole : 0 };

		x += box.width;
		return box;
	});
}

class Flame {
	/** @param {HTMLCanvasElement} canvas */
	constructor(canvas) {
		this.canvas = canvas;
		this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
		this.letterWidth = 7;
		this.width = 0;
		/** @type {Box[][]} What is on screen, by depth. */
		this.rows = [];
	}

	/** @param {Box} box */
	place(box) {
		(this.rows[box.frame.depth] ??= []).push(box);
		if (box.rest)
			return;
		const children = childBoxes(box);
		const narrow = children.filter(({ width }) => width < MIN_FRAME_WIDTH);
		const width = narrow.reduce((sum, child) => sum + child.width, 0);

		for (const child of children.slice(0, children.length - narrow.length))
			this.place(child);
		if (width >= MIN_FRAME_WIDTH)
			this.place({ ...narrow[0], width, rest: narrow.map(({ frame }) => frame) });
	}

	/**
	 * Where a frame is, however narrow. It must be above the zoomed one, or within it.
	 * @param {Frame} frame
	 * @param {Frame} zoom
	 */
	locate(frame, zoom) {
		const { width } = this;
		/** @type {Box} */
		let box = { frame: frame.depth < zoom.depth ? frame : zoom, x: 0, width };

		for (const next of frame.line.slice(zoom.depth + 1))
			box = childBoxes(box)[box.frame.children.indexOf(next)];
		return box;
	}

	/**
	 * The box under the pointer, if any.
	 * @param {MouseEvent} event
	 */
	boxAt({ offsetX, offsetY }) {
		const row = this.rows[Math.floor(offsetY / ROW_HEIGHT)];

		return row?.find(({ x, width }) => offsetX >= x && offsetX < x + width);
	}

	/** @param {Scene} scene */
	draw(scene) {
		const { zoom } = scene;

		this.width = this.canvas.clientWidth;
		this.rows = zoom.line.slice(0, -1).map(frame => [this.locate(frame, zoom)]);
		this.place(this.locate(zoom, zoom));
		this.resize(this.rows.length * ROW_HEIGHT);
		for (const row of this.rows)
			for (const box of row)
				this.paint(box, scene);
	}

	/**
	 * Scrolls the graph if a frame is out of sight, or too low for what is beneath it to show.
	 * @param {Frame} frame
	 */
	reveal({ depth }) {
		const box = /** @type {HTMLElement} */ (this.canvas.parentElement);
		const y = depth * ROW_HEIGHT;

		if (y < box.scrollTop || y > box.scrollTop + 0.75 * box.clientHeight)
			box.scrollTop = y - 0.25 * box.clientHeight;
	}

	/** @param {number} height */
	resize(height) {
		const { canvas, pen } = this;
		const scale = Math.min(devicePixelRatio, MOST_CANVAS_PIXELS / height);

		canvas.style.height = `${height}px`;
		canvas.width = this.width * scale;
		canvas.height = height * scale;
		pen.scale(scale, scale);
		pen.font = `11px ${getComputedStyle(canvas).getPropertyValue("--code")}`;
		pen.textBaseline = "middle";
		this.letterWidth = pen.measureText("m").width;
	}

	/**
	 * @param {Box} box
	 * @param {Scene} scene
	 */
	paint({ frame, x, width, rest }, { zoom, colour, matches, chosen }) {
		const { pen } = this;
		const y = frame.depth * ROW_HEIGHT;
		const inner = width > 2 ? width - 1 : width;
		const room = Math.floor((width - 7) / this.letterWidth);
		const matched = matches && (rest ?? [frame]).some(({ id }) => matches[id]);

		pen.globalAlpha = frame.depth < zoom.depth ? 0.6 : 1;
		pen.fillStyle = matched ? MATCH_COLOUR : rest ? REST_COLOUR : colour(frame);
		pen.fillRect(x, y, inner, ROW_HEIGHT - 1);
		pen.globalAlpha = 1;
		if (!rest && frame.parent && frame.id === chosen) {
			// A rim of the frame's own colour keeps the outline apart from a dark page.
			pen.strokeStyle = INK;
			pen.strokeRect(x + 1.5, y + 1.5, Math.max(inner - 3, 0), ROW_HEIGHT - 4);
		}
		if (room < 3)
			return;
		const name = rest ? `${formatExact(rest.length)} more` :
			frame.graph.costs.tree.functions[frame.id].name;

		pen.fillStyle = INK;
		pen.fillText(shorten(name, room), x + 4, y + ROW_HEIGHT / 2, width - 6);
	}
}
