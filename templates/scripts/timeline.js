// Lets a reader move through a timeline. Each is unpacked only when it comes near the screen.
'use strict';

const PIXELS_AT_LANDMARK = 18;
const MOST_PIXELS_A_PLACE = 60;

class Timeline {
  /**
   * @param {HTMLElement} element
   * @param {Pair} pair
   */
  constructor(element, pair) {
    this.pair = pair;
    const root = d3.select(element);
    this.places = root.append('nav');
    this.controls = root.append('nav');
    this.canvas = root.append('canvas').attr('tabindex', 0);
    this.picture = new TimelinePicture(this.canvas.node(), pair);
    this.canvas.style('height', `${this.picture.height}px`)
        .attr('aria-label', 'Timeline; the arrow keys move from event to event');
    this.status = root.append('p').attr('role', 'status');
    root.append('p').attr('class', 'aside').text(this.help());
    this.wholeScale = d3.scaleLinear();
    this.zoom = d3.zoom();
    this.addButtons();
    this.listen();
    this.showWhole();
    this.goTo(pair.landmarks[0]?.events ?? pair.runs.map(() => 0));
  }

  help() {
    const {ranks, world_size} = this.pair;
    const some = ranks.length < world_size ? `It has ${ranks.length} of ${world_size} ranks. ` : '';
    return `${some}Filled dots are sends, rings are receives, and a square is where a rank stopped.
        Orange differs between the runs, and grey is in only one. Click or tap the picture, then
        scroll or pinch to zoom and drag to move.`;
  }

  addButtons() {
    /**
     * @param {any} bar
     * @param {string} text
     * @param {() => void} action
     */
    const add = (bar, text, action) => bar.append('button').text(text).on('click', action);
    this.pair.landmarks.forEach(
        ({title, events}) => add(this.places, title, () => this.goTo(events)));
    add(this.controls, 'Whole run', () => this.showWhole());
    add(this.controls, 'Zoom in', () => this.canvas.call(this.zoom.scaleBy, 3));
    add(this.controls, 'Zoom out', () => this.canvas.call(this.zoom.scaleBy, 1 / 3));
    const byTime = add(this.controls, 'By time', () => {
      this.picture.isByTime = !this.picture.isByTime;
      byTime.attr('aria-pressed', this.picture.isByTime);
      this.showWhole();
    });
  }

  listen() {
    const {picture} = this;
    // Until the picture has been clicked, wheel and finger scroll the page.
    this.zoom
        .filter(
            (/** @type {MouseEvent} */ event) => event.type === 'mousedown' || event.ctrlKey ||
                document.activeElement === picture.canvas)
        .on('zoom', (/** @type {any} */ {transform}) => {
          picture.scale = transform.rescaleX(this.wholeScale);
          picture.draw();
        });
    this.canvas.call(this.zoom)
        .on('click', () => picture.canvas.focus({preventScroll: true}))
        .on('pointermove click.choose',
            (/** @type {MouseEvent} */ event) => {
              const found = picture.eventAt(event.offsetX, event.offsetY);
              if (found && !event.buttons) this.choose(...found);
            })
        .on('keydown', (/** @type {KeyboardEvent} */ event) => {
          const step = {ArrowLeft: -1, ArrowRight: 1}[event.key];
          if (step) this.moveBy(step);
        });
    addEventListener('resize', () => {
      this.fit();
      this.canvas.call(this.zoom.scaleBy, 1);
    });
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => picture.draw());
  }

  fit() {
    const end = this.picture.end();
    const width = this.picture.canvas.clientWidth;
    this.wholeScale.domain([0, end]).range([LABEL_WIDTH + 14, width - 14]);
    this.zoom.scaleExtent([1, Math.max(1, MOST_PIXELS_A_PLACE * end / width)]).translateExtent([
      [-width / 2, 0], [1.5 * width, 0]
    ]);
  }

  showWhole() {
    this.picture.shifts.fill(0);
    this.fit();
    this.canvas.call(this.zoom.transform, d3.zoomIdentity);
  }

  /** @param {number[]} events one of each run */
  goTo(events) {
    const {picture} = this;
    const places = events.map((event, run) => picture.placesOf(this.pair.runs[run])[event]);
    picture.shifts = places.map((place) => place - places[0]);
    picture.chosen = [...events];
    const areCounterparts = this.pair.runs[0].counterpart[events[0]] === events[1];
    this.status.text(events.slice(0, areCounterparts ? 1 : 2)
                         .map((event, run) => describeEvent(this.pair, run, event))
                         .join('\n'));
    const step = this.wholeScale(1) - this.wholeScale(0);
    const factor = picture.isByTime ? 20 : PIXELS_AT_LANDMARK / step;
    const firstCentre =
        picture.isByTime ? 0 : (picture.width / 2 - LABEL_WIDTH) / PIXELS_AT_LANDMARK - 1;
    if (factor > 1) {
      this.canvas.call(this.zoom.scaleTo, factor)
          .call(this.zoom.translateTo, this.wholeScale(Math.max(places[0], firstCentre)), 0);
    }
    picture.draw();
  }

  /**
   * @param {number} run
   * @param {number} event
   */
  choose(run, event) {
    this.picture.chosen.fill(this.pair.runs[run].counterpart[event])[run] = event;
    this.status.text(describeEvent(this.pair, run, event));
    this.picture.draw();
  }

  /** @param {number} step */
  moveBy(step) {
    const first = this.pair.runs[0];
    const event = Math.max(0, Math.min(first.kind.length - 1, this.picture.chosen[0] + step));
    this.choose(0, event);
    this.canvas.call(
        this.zoom.translateTo, this.wholeScale(this.picture.placesOf(first)[event]), 0);
  }
}

for (const element of document.querySelectorAll('div')) {
  if (!element.classList.contains('timeline')) continue;
  element.hidden = false;
  const observer = new IntersectionObserver(async (entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    new Timeline(element, await readPair(element.textContent ?? ''));
  }, {rootMargin: '600px'});
  observer.observe(element);
}
