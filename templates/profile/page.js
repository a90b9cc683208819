"use strict";
// Names and source text reach the page only as text nodes, or as text on a canvas.
const profile = JSON.parse(document.getElementById("data").textContent);
const pipes = Object.keys(profile.pipes_us).filter((pipe) => profile.pipes_us[pipe] > 0);
const byId = (id) => document.getElementById(id);
const figure = (value) => value.toFixed(value >= 100 ? 0 : value >= 10 ? 1 : value >= 0.1 ? 2 : 3);
const place = (item) => `${item.file.split("/").pop()}:${item.line}`;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function add(parent, tag, text = "", className = "") {
    const element = parent.appendChild(document.createElement(tag));
    element.textContent = text;
    element.className = className;
    return element;
}

function anchorOf(item) {
    const file = profile.sources.findIndex((source) => source.file === item.file);
    return file < 0 ? null : `f${file}-${item.line}`;
}

function addLink(parent, item) {
    if (!item.file) return;
    parent.append(" ");
    const link = add(parent, "a", place(item));
    if (anchorOf(item)) link.href = `#${anchorOf(item)}`;
}

function showHeader() {
    const dry = profile.dry ? " (dry run)" : "";
    document.title = byId("title").textContent = `${profile.op} on ${profile.soc}${dry}: predicted profile`;
    byId("note").textContent = profile.note;
    const addFigure = (value, label) => {
        const box = add(byId("figures"), "div");
        add(box, "b", value);
        box.append(label);
    };
    const { task_duration_us: duration, blocks, blocks_at_once: slots, memory, roofline, before } = profile;
    addFigure(`${figure(duration)} µs`, "predicted Task Duration");
    if (before) {
        const gain = before.task_duration_us / duration;
        addFigure(`${figure(Math.max(gain, 1 / gain))}× ${gain >= 1 ? "faster" : "slower"}`,
            `than ${figure(before.task_duration_us)} µs before`);
    }
    addFigure(`${Math.min(blocks, slots)} of ${slots}`, `cores, for ${blocks} block${blocks === 1 ? "" : "s"}`);
    addFigure(`${figure((memory.read_bytes + memory.written_bytes) / duration / 1000)} GB/s`, "copied in and out");
    if (roofline.bound) addFigure(`${figure(roofline.distance)}×`, `the time that ${roofline.bound} allows`);
    for (const caveat of profile.caveats) add(byId("caveats"), "li", caveat);
}

function showPipes() {
    for (const pipe of pipes) {
        const row = add(byId("pipes"), "tr");
        const share = Math.min(1, profile.pipes_us[pipe] / profile.core_time_us);
        add(row, "td", pipe);
        Object.assign(add(add(row, "td", "", "track"), "div", "", "bar").style,
            { width: `${share * 100}%`, background: `var(--${pipe})` });
        add(row, "td", `${(share * 100).toFixed(0)}%`, "number");
        add(row, "td", `${figure(profile.pipes_us[pipe])} µs`, "number");
        if (profile.before) add(row, "td", `was ${figure(profile.before.pipes_us[pipe])}`, "number quiet");
    }
}

function showAdvice() {
    if (profile.advice.length === 0)
        add(add(byId("advice"), "tr"), "td", "None of the changes that the model knows would gain 3%.");
    for (const advice of profile.advice) {
        const row = add(byId("advice"), "tr");
        add(add(row, "td", "", "number"), "b", `${advice.at_most ? "up to " : ""}${figure(advice.gain)}×`);
        addLink(add(row, "td", advice.message), advice);
    }
}

/** A lane for each pipe of each core. Blocks that follow each other on a core share its lanes. */
function collectLanes() {
    const lanes = new Map();
    for (const core of profile.cores) {
        const name = `${core.kind} ${core.core}${core.sub_block > 0 ? `.${core.sub_block}` : ""}`;
        for (const pipe of pipes) {
            const key = `${name}/${pipe}`;
            if (core.pipes_us[pipe] > 0 && !lanes.has(key)) lanes.set(key, { name, pipe, spans: [] });
        }
        for (const [call, start, duration] of core.spans)
            lanes.get(`${name}/${profile.calls[call].pipe}`)?.spans.push({ call, start, duration, block: core.block });
    }
    return [...lanes.values()];
}

class Timeline {
    static gutter = 130;
    static laneHeight = 18;

    constructor() {
        this.lanes = collectLanes();
        this.canvas = byId("timeline");
        this.scroller = byId("lanes");
        this.end = Math.max(profile.timeline_end_us, 0.01);
        // The canvas shows only the lanes in view; this gives the others their room.
        this.height = Math.min(this.lanes.length * Timeline.laneHeight, 378);
        add(this.scroller, "div").style.height = `${this.lanes.length * Timeline.laneHeight - this.height}px`;
        if (profile.timeline_end_us < profile.task_duration_us)
            byId("timeline-note").textContent = `The timeline holds only the first ${figure(this.end)} µs.`;
        this.listen();
        this.show(0, this.end);
    }

    get width() { return this.scroller.clientWidth - Timeline.gutter; }
    xOf(time) { return Timeline.gutter + (time - this.from) / this.length * this.width; }
    timeOf(x) { return this.from + (x - Timeline.gutter) / this.width * this.length; }

    show(from, length) {
        this.length = clamp(length, 0.005, this.end);
        this.from = clamp(from, 0, this.end - this.length);
        byId("view").textContent = `${this.from.toFixed(3)} to ${(this.from + this.length).toFixed(3)} µs`;
        this.drawAxis();
        this.drawLanes();
    }

    zoom(factor, around = this.from + this.length / 2) {
        const length = clamp(this.length / factor, 0.005, this.end);
        this.show(around - (around - this.from) * length / this.length, length);
    }

    prepare(canvas, height) {
        const width = this.scroller.clientWidth;
        Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
        Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
        const context = canvas.getContext("2d");
        context.scale(devicePixelRatio, devicePixelRatio);
        context.font = "11px system-ui, sans-serif";
        context.textBaseline = "middle";
        const style = getComputedStyle(document.documentElement);
        return [context, (name) => { context.fillStyle = style.getPropertyValue(`--${name}`); }];
    }

    drawAxis() {
        const [context, choose] = this.prepare(byId("axis"), 20);
        const least = this.length / this.width * 90;
        const power = 10 ** Math.floor(Math.log10(least));
        const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= least);
        choose("quiet");
        for (let tick = Math.ceil(this.from / step); tick * step < this.from + this.length; ++tick) {
            context.fillRect(this.xOf(tick * step), 4, 1, 16);
            context.fillText(`${Number((tick * step).toPrecision(10))} µs`, this.xOf(tick * step) + 4, 10);
        }
    }

    drawLanes() {
        const { gutter, laneHeight } = Timeline;
        const [context, choose] = this.prepare(this.canvas, this.height);
        this.lanes.forEach((lane, index) => {
            const top = index * laneHeight - this.scroller.scrollTop;
            if (top < -laneHeight || top > this.height) return;
            if (lane.name !== this.lanes[index - 1]?.name) {
                choose("rule");
                context.fillRect(0, top, gutter + this.width, index > 0 ? 1 : 0);
                choose("ink");
                context.fillText(lane.name, 6, top + laneHeight / 2);
            }
            choose("quiet");
            context.fillText(lane.pipe, 84, top + laneHeight / 2);
            choose(lane.pipe);
            const labels = [];
            for (const span of lane.spans) {
                const left = Math.max(gutter, this.xOf(span.start));
                const width = Math.min(gutter + this.width, this.xOf(span.start + span.duration)) - left;
                if (width <= 0) continue;
                context.fillRect(left, top + 2, width > 3 ? width - 1 : width, laneHeight - 3);
                if (width > 24) labels.push([profile.calls[span.call].name, left, width]);
            }
            context.fillStyle = "#fff";
            for (const [name, left, width] of labels) {
                if (context.measureText(name).width + 6 < width) context.fillText(name, left + 3, top + laneHeight / 2 + 1);
            }
        });
    }

    spanAt(event) {
        const lane = this.lanes[Math.floor((event.offsetY + this.scroller.scrollTop) / Timeline.laneHeight)];
        if (!lane || event.offsetX < Timeline.gutter) return undefined;
        const [early, late] = [this.timeOf(event.offsetX - 1), this.timeOf(event.offsetX + 1)];
        return lane.spans.find((span) => span.start <= late && span.start + span.duration >= early);
    }

    showTip(event) {
        const span = this.spanAt(event);
        const tip = byId("tip");
        tip.hidden = !span;
        if (!span) return;
        const call = profile.calls[span.call];
        tip.textContent = `${call.name}${call.file ? `, ${place(call)}` : ""}\n` +
            `block ${span.block}, from ${span.start.toFixed(3)} µs for ${figure(span.duration * 1000)} ns`;
        tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20)}px`;
        tip.style.top = `${event.clientY + 16}px`;
    }

    listen() {
        const on = (name, handler) => this.canvas.addEventListener(name, handler, { passive: false });
        let grip = null;
        let moved = false;
        let jump = 0;
        on("pointerdown", (event) => { [grip, moved] = [{ x: event.offsetX, from: this.from }, false]; });
        on("pointermove", (event) => {
            if (event.buttons === 0 || !grip) return this.showTip(event);
            moved ||= Math.abs(event.offsetX - grip.x) > 3;
            this.show(grip.from - (event.offsetX - grip.x) / this.width * this.length, this.length);
        });
        on("pointerleave", () => { byId("tip").hidden = true; });
        on("click", (event) => {
            clearTimeout(jump);
            const span = moved || event.detail > 1 ? undefined : this.spanAt(event);
            const anchor = span && anchorOf(profile.calls[span.call]);
            // It may yet become a double click.
            if (anchor) jump = setTimeout(() => { location.hash = anchor; }, 300);
        });
        on("dblclick", (event) => this.zoom(4, this.timeOf(event.offsetX)));
        on("wheel", (event) => {
            if (!event.ctrlKey && !event.metaKey) return;
            event.preventDefault();
            this.zoom(event.deltaY < 0 ? 1.3 : 1 / 1.3, this.timeOf(event.offsetX));
        });
        on("keydown", ({ key }) => {
            if (key === "+" || key === "=" || key === "-") this.zoom(key === "-" ? 0.5 : 2);
            if (key === "ArrowLeft" || key === "ArrowRight")
                this.show(this.from + this.length / (key === "ArrowLeft" ? -4 : 4), this.length);
        });
        byId("zoom-in").onclick = () => this.zoom(2);
        byId("zoom-out").onclick = () => this.zoom(0.5);
        byId("zoom-all").onclick = () => this.show(0, this.end);
        this.scroller.onscroll = () => this.drawLanes();
        addEventListener("resize", () => this.show(this.from, this.length));
    }
}

function showRoofline() {
    const { operations, bytes, peak_giga_operations: peak, peak_gigabytes: bandwidth, least_us: least } = profile.roofline;
    const limits = Object.entries(least).filter(([, time]) => time > 0);
    byId("roofline-note").textContent = limits.length === 0 ? "The kernel has no copies and no vector or cube work." :
        `The whole chip needs at least: ${limits.map(([name, time]) => `${name} ${figure(time)} µs`).join(", ")}.`;
    const svg = byId("roofline");
    if (operations === 0 || bytes === 0) return svg.remove();
    const draw = (tag, attributes, text = "") => {
        const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
        for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
        element.textContent = text;
    };
    const intensity = operations / bytes;
    const achieved = operations / profile.task_duration_us / 1000;
    const ridge = peak / bandwidth;
    const roofAt = (x) => Math.min(peak, x * bandwidth);
    const decades = (low, high) => [Math.floor(Math.log10(low) - 0.3), Math.ceil(Math.log10(high) + 0.3)];
    const [left, right] = decades(Math.min(intensity, ridge), Math.max(intensity, ridge));
    const [bottom, top] = decades(Math.min(achieved, roofAt(10 ** left)), peak);
    const xOf = (value) => 66 + (Math.log10(value) - left) / (right - left) * 436;
    const yOf = (value) => 240 - (Math.log10(value) - bottom) / (top - bottom) * 216;
    for (let power = left; power <= right; ++power) {
        draw("line", { x1: xOf(10 ** power), x2: xOf(10 ** power), y1: 24, y2: 240, class: "grid" });
        draw("text", { x: xOf(10 ** power), y: 255, "text-anchor": "middle" }, Number(`1e${power}`));
    }
    for (let power = bottom; power <= top; ++power) {
        draw("line", { x1: 66, x2: 502, y1: yOf(10 ** power), y2: yOf(10 ** power), class: "grid" });
        draw("text", { x: 60, y: yOf(10 ** power) + 4, "text-anchor": "end" }, Number(`1e${power}`));
    }
    draw("text", { x: 284, y: 274, "text-anchor": "middle" }, "operations for each byte of memory traffic");
    draw("text", { x: 66, y: 14 }, "billion operations a second");
    const corners = [10 ** left, ridge, 10 ** right].map((x) => `${xOf(x)},${yOf(roofAt(x))}`);
    draw("polyline", { points: corners.join(" "), class: "roof" });
    draw("line", { x1: xOf(intensity), x2: xOf(intensity), y1: yOf(achieved), y2: yOf(roofAt(intensity)), class: "gap" });
    draw("circle", { cx: xOf(intensity), cy: yOf(achieved), r: 5, class: "point" });
    draw("text", { x: xOf(intensity) + 9, y: yOf(achieved) + 13 }, "this launch");
}

function showUb() {
    const colours = { VECIN: "mte2", VECOUT: "mte3" };
    const used = Math.max(0, ...profile.buffers.map((buffer) => buffer.address + buffer.bytes));
    byId("ub-note").textContent = profile.buffers.length === 0 ? "The kernel takes no buffers with InitBuffer." :
        `${used} of ${profile.ub_bytes} bytes are taken.`;
    for (const buffer of profile.buffers) {
        const box = add(byId("ub"), "div", buffer.bytes * 12 > profile.ub_bytes ? buffer.name : "",
            buffer.collides ? "collides" : "");
        box.title = buffer.name;
        Object.assign(box.style, { left: `${100 * buffer.address / profile.ub_bytes}%`,
            width: `${100 * buffer.bytes / profile.ub_bytes}%`, background: `var(--${colours[buffer.position] ?? "vec"})` });
        const row = add(byId("buffers"), "tr");
        add(row, "td", buffer.name);
        add(row, "td", buffer.position, "quiet");
        add(row, "td", `0x${buffer.address.toString(16)}`, "number");
        add(row, "td", `${buffer.bytes} B`, "number");
        add(row, "td", `group ${Math.floor(buffer.address / 32) % 16}`, "number quiet");
        add(row, "td", buffer.collides ? "collides" : "", "alert");
    }
}

function showSources() {
    for (const source of profile.sources) {
        add(byId("sources"), "h3", source.file);
        const table = add(add(byId("sources"), "div", "", "listing"), "table");
        const costs = profile.lines.filter((line) => line.file === source.file);
        source.text.replace(/\n$/, "").split(/\r?\n/).forEach((text, index) => {
            const row = add(table, "tr");
            row.id = anchorOf({ file: source.file, line: index + 1 });
            const own = costs.filter((cost) => cost.line === index + 1);
            const cell = add(row, "td", "", "number");
            for (const cost of own)
                add(cell, "span", `${cost.pipe} ${figure(cost.time_us)} µs`).style.color = `var(--${cost.pipe})`;
            if (own.length > 0) row.style.background = `rgba(240, 110, 40, ${0.3 * own[0].time_us / profile.lines[0].time_us})`;
            add(row, "td", index + 1, "number quiet");
            add(row, "td", text);
        });
    }
}

showHeader();
showPipes();
showAdvice();
showRoofline();
showUb();
showSources();
new Timeline();
