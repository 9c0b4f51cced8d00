// SPDX-License-Identifier: GPL-2.0-only
// The report that html.c embeds in the page, and the sums that the page derives from it.

/**
 * @typedef {number[]} Column One number for each function or path, less the zeros at the end.
 * @typedef {[term: string, text: string]} Fact
 *
 * @typedef {object} FunctionInfo Counts and times are -1 where a sampled profile lacks them.
 * @property {string} name
 * @property {string} module
 * @property {boolean} root It is no function, but something like [hardirq].
 * @property {boolean} [user] It is a frame of a user stack, and its module a program or library.
 * @property {boolean} [last] It is here only because no filter leaves interrupts out.
 * @property {number} calls
 * @property {number} callsError
 * @property {number} incomplete
 * @property {number} resumed Calls that began in an earlier file.
 * @property {number} wallNs
 * @property {number} offCpuNs
 * @property {number} [openNs] Its part in waits that had not ended at the stop.
 * @property {number} [blockedNs] With the next, all of it; only if wake-ups were recorded.
 * @property {number} [runnableNs]
 * @property {number} [readerNs] The part of that in which lprof's reader held the CPU.
 * @property {[p50: number, p99: number, max: number]} [percentiles] In ReportData.metric.
 *
 * @typedef {object} Paths The call paths. Each follows its parent.
 * @property {number} count
 * @property {Column} parent
 * @property {Column} function
 * @property {Column} calls
 * @property {Column} [incomplete]
 * @property {Column} recursive 1 if the same function is further up.
 * @property {Column} repeatsEdge 1 if the same caller and callee are: see profile/profile.h.
 *
 * @typedef {object} Values The costs of the paths and the functions, with their uncertainties.
 * @property {Column} pathSelf
 * @property {Column} [pathSelfError]
 * @property {Column} [pathTotalError]
 * @property {Column} self
 * @property {Column} total
 * @property {Column} [selfError]
 * @property {Column} [totalError]
 * @property {Column} [mean]
 *
 * @typedef {object} Metric
 * @property {string} name
 * @property {boolean} wait It has time off the CPU in it.
 * @property {boolean} time It is in nanoseconds.
 * @property {boolean} signed It sums an event's field, so a negative value is no mere noise.
 * @property {Values} values
 * @property {Values} [raw] If the values are not raw themselves.
 *
 * @typedef {object} ReportData
 * @property {string} title
 * @property {Fact[]} warnings
 * @property {Fact[]} scope What was selected, given or estimated.
 * @property {Fact[]} facts
 * @property {string[][][]} constants The rows of the calibration table, by metric.
 * @property {"calibrated" | "adjusted" | "raw"} kind Of Metric.values; adjusted is by --overhead.
 * @property {boolean} startRaw
 * @property {boolean} sampled
 * @property {number} metric The one to show first.
 * @property {Metric[]} metrics
 * @property {FunctionInfo[]} functions
 * @property {Paths} paths
 * @property {SourceData} [source]
 * @property {ComparisonData} [comparison] With it, a FunctionInfo has nothing after its calls.
 *
 * @typedef {object} Edge The calls between one function and another.
 * @property {number} id The other.
 * @property {number} calls
 * @property {number} incomplete
 * @property {number} total
 * @property {number} error
 */

/** The path above all others, and its function. */
const ROOT = 0;

/**
 * @template {Int32Array | Float64Array} T
 * @param {T} array
 * @param {Column} column
 */
function filled(array, column = []) {
	array.set(column);
	return array;
}

/**
 * NaN spreads through sums, so a sum with an unknown part is unknown too.
 * @param {number} count
 */
function known(count) {
	return count < 0 ? NaN : count;
}

/**
 * The name by which the text reports know a function.
 * @param {{name: string, module: string}} info
 */
function fullName({ name, module }) {
	const plain = !module || module === "vmlinux" || name.startsWith(`${module}+`);

	return plain ? name : `${name} [${module}]`;
}

/** The call paths, whatever the metric. */
class Tree {
	/** @param {ReportData} report */
	constructor({ functions, paths }) {
		const size = paths.count;

		this.functions = functions;
		this.names = functions.map(fullName);
		this.size = size;
		this.parent = filled(new Int32Array(size), paths.parent);
		this.functionOf = filled(new Int32Array(size), paths.function);
		this.calls = filled(new Float64Array(size), paths.calls).map(known);
		this.incomplete = filled(new Float64Array(size), paths.incomplete);
		this.recursive = filled(new Int32Array(size), paths.recursive);
		this.repeatsEdge = filled(new Int32Array(size), paths.repeatsEdge);
		// ROOT is nobody's child, so it ends these lists.
		this.firstChild = new Int32Array(size);
		this.nextSibling = new Int32Array(size);
		this.firstPath = new Int32Array(functions.length);
		this.nextPath = new Int32Array(size);
		for (let path = size - 1; path > ROOT; path--) {
			this.nextSibling[path] = this.firstChild[this.parent[path]];
			this.firstChild[this.parent[path]] = path;
			this.nextPath[path] = this.firstPath[this.functionOf[path]];
			this.firstPath[this.functionOf[path]] = path;
		}
		/** The functions and roots that have a call path, which unhooked code lacks. */
		this.called = [...functions.keys()].filter(id => this.firstPath[id]);
	}

	/** @param {number} path */
	children(path) {
		const found = [];

		for (let child = this.firstChild[path]; child; child = this.nextSibling[child])
			found.push(child);
		return found;
	}

	/**
	 * The paths that end in a function.
	 * @param {number} id
	 */
	pathsOf(id) {
		const found = [];

		for (let path = this.firstPath[id]; path; path = this.nextPath[path])
			found.push(path);
		return found;
	}

	/**
	 * Each path's total, from each path's self.
	 * @param {Float64Array} self
	 */
	totals(self) {
		const total = self.slice();

		for (let path = this.size - 1; path > ROOT; path--)
			total[this.parent[path]] += total[path];
		return total;
	}
}

/** One metric of a tree, raw or not. Calibrated values keep their sign. */
class Costs {
	/**
	 * @param {ReportData} report
	 * @param {Tree} tree
	 * @param {Metric} metric
	 * @param {Values} values
	 */
	constructor(report, tree, metric, values) {
		const index = report.metrics.indexOf(metric);
		const byPath = (/** @type {Column | undefined} */ column) =>
			filled(new Float64Array(tree.size), column);
		const byFunction = (/** @type {Column | undefined} */ column) =>
			filled(new Float64Array(tree.functions.length), column);

		this.tree = tree;
		this.index = index;
		this.metric = metric;
		this.unit = metric.time ? "ns" : metric.name;

		// --overhead is a time, and leaves counters as they are.
		const untouched = report.kind === "adjusted" &&
				  metric.raw?.total[ROOT] === values.total[ROOT];

		this.kind = values === metric.raw || untouched ? "raw" : report.kind;
		this.sampled = report.sampled;
		/** What a sum of all these costs is, beyond its unit. */
		this.qualifiers = `, ${metric.name === this.unit ? "" : `${metric.name}, `}` +
				  this.kind + (report.sampled ? ", estimated from samples" : "");
		this.hasPercentiles = index === report.metric && values === metric.values;

		this.pathSelf = byPath(values.pathSelf);
		this.pathTotal = tree.totals(this.pathSelf);
		this.pathSelfError = byPath(values.pathSelfError);
		this.pathTotalError = byPath(values.pathTotalError);
		this.whole = this.pathTotal[ROOT];

		this.self = byFunction(values.self);
		this.total = byFunction(values.total);
		this.selfError = byFunction(values.selfError);
		this.totalError = byFunction(values.totalError);
		this.means = values.mean && byFunction(values.mean);
	}

	/**
	 * The mean total of a complete call, or NaN.
	 * @param {number} id
	 */
	mean(id) {
		const { calls, incomplete, resumed } = this.tree.functions[id];

		if (calls - resumed <= 0)
			return NaN;
		if (this.means)
			return this.means[id];
		// Raw sums do not tell the complete calls' cost from the others'.
		if (incomplete || resumed)
			return NaN;
		return Math.round(this.tree.pathsOf(id).reduce(
			(sum, path) => sum + this.pathTotal[path], 0) / calls);
	}

	/**
	 * What the matching functions and their callees cost, counting nothing twice.
	 * @param {Uint8Array} matches By function.
	 */
	matched(matches) {
		const { parent, functionOf, size } = this.tree;
		const inside = new Uint8Array(size);
		let sum = 0;

		for (let path = ROOT + 1; path < size; path++) {
			inside[path] = inside[parent[path]] || matches[functionOf[path]];
			if (inside[path])
				sum += this.pathSelf[path];
		}
		return sum;
	}

	/**
	 * Sums paths by another function, dearest first, as the callers view does.
	 * @param {number[]} paths
	 * @param {(path: number) => number} otherOf
	 */
	edges(paths, otherOf) {
		const { calls, incomplete, repeatsEdge, names } = this.tree;
		/** @type {Map<number, Edge>} */
		const edges = new Map();

		for (const path of paths) {
			const id = otherOf(path);
			const edge = edges.get(id) ??
				{ id, calls: 0, incomplete: 0, total: 0, error: 0 };

			edges.set(id, edge);
			edge.calls += calls[path];
			edge.incomplete += incomplete[path];
			if (repeatsEdge[path])
				continue;
			edge.total += this.pathTotal[path];
			edge.error += this.pathTotalError[path];
		}
		return [...edges.values()].sort(
			(a, b) => b.total - a.total || compare(names[a.id], names[b.id]));
	}

	/** @param {number} id */
	callers(id) {
		const { tree } = this;

		return this.edges(tree.pathsOf(id), path => tree.functionOf[tree.parent[path]]);
	}

	/** @param {number} id */
	callees(id) {
		const { tree } = this;

		return this.edges(tree.pathsOf(id).flatMap(path => tree.children(path)),
				  path => tree.functionOf[path]);
	}

	/**
	 * Whether a value cannot be told from zero.
	 * @param {number} value
	 * @param {number} error
	 */
	belowResolution(value, error) {
		return !this.metric.signed && (value < 0 || (error > 0 && value <= error));
	}

	/**
	 * Three digits or so, with the unit if it is time.
	 * @param {number} value
	 */
	brief(value) {
		return this.metric.time ? formatTime(value) : formatAmount(value);
	}

	/**
	 * @param {number} value
	 * @param {number} error
	 */
	exact(value, error) {
		return `${formatExact(value, error)} ${this.unit}` +
		       (this.belowResolution(value, error) ? ", below resolution" : "");
	}

	/**
	 * A value as the text reports show it, where noise below zero is zero.
	 * @param {number} value
	 */
	clamped(value) {
		return this.metric.signed ? value : Math.max(value, 0);
	}

	/**
	 * @param {number} value
	 * @param {number} whole
	 */
	percent(value, whole = this.whole) {
		return formatPercent(this.clamped(value), whole);
	}

	/**
	 * Marks the name of a quantity if it is an estimate.
	 * @param {string} name
	 */
	title(name) {
		if (!this.sampled)
			return name;
		return /^[a-z]/.test(name) ? `est. ${name}` :
			`Est. ${name.replace(/^[A-Z]/, letter => letter.toLowerCase())}`;
	}
}

/**
 * @template {number | string} T
 * @param {T} a
 * @param {T} b
 */
function compare(a, b) {
	return Number(a > b) - Number(a < b);
}
