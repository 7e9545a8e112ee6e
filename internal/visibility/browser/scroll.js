// Scrolls through a running page as a reader does, and notes how it responds.
(() => {
  const MOST_STOPS = 30;
  const MOST_PANES = 6;
  const MOST_STOPS_IN_SMALL_PANE = 8;
  /** How far a reader scrolls at once, as a share of what shows. */
  const STRIDE = 0.75;
  /** The share of the screen's height above which text is read. */
  const READING_LINE = 0.8;
  /** No thinner box holds or covers a line of text, in pixels. */
  const THINNEST = 8;

  /** @type {{scroller: Element, left: number, top: number}[]} */
  const stops = [];
  /** Where the page was last put. */
  let pageTop = 0;
  /** Elements that scripts changed, each with its place on the screen at the last stop. @type {Map<Element, number>} */
  const changed = new Map();
  /** Elements whose class or style scripts changed. @type {Set<Element>} */
  const restyled = new Set();
  /** Those attributes when they were last in view. @type {Map<Element, Attr[]>} */
  const inViewState = new Map();

  const observer = new MutationObserver((records) => {
    for (const { target, attributeName } of records) {
      const e = target instanceof Element ? target : (target.parentElement ?? /** @type {ShadowRoot} */ (target).host);
      if (e) changed.set(e, NaN);
      if (attributeName === "class" || attributeName === "style") restyled.add(e);
    }
  });

  /** A form's fields shadow its methods, so those are taken from the prototype. @param {Element} e */
  const boxOf = (e) => Element.prototype.getBoundingClientRect.call(e);
  /** @param {Element} e */
  const atEnd = (e) => e.scrollTop + e.clientHeight >= e.scrollHeight - 1;
  /** The foot of a page never rises to where the rest is read. @param {Element} e @param {Element} scroller */
  const inView = (e, scroller) => boxOf(e).bottom > 0 && boxOf(e).top < innerHeight * (atEnd(scroller) ? 1 : READING_LINE);
  /** @param {string} overflow */
  const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";
  const isLocked = () => [document.documentElement, document.body].some((e) => e && /hidden|clip/.test(getComputedStyle(e).overflowY));

  /**
   * How far a person can scroll an element, across and down.
   * @param {Element} e
   */
  function travelOf(e) {
    const { overflowX, overflowY } = getComputedStyle(e);
    if (e === document.scrollingElement) return [0, isLocked() ? 0 : e.scrollHeight - e.clientHeight];
    return [scrolls(overflowX) ? e.scrollWidth - e.clientWidth : 0, scrolls(overflowY) ? e.scrollHeight - e.clientHeight : 0];
  }

  /**
   * Adds stops that lead through a scroller and back.
   * @param {Element} scroller
   */
  function planStops(scroller) {
    const [across, down] = travelOf(scroller);
    const screens = down > 0 ? down / Math.min(scroller.clientHeight, innerHeight) : across / scroller.clientWidth;
    const most = down > 0 && scroller.clientHeight > innerHeight / 4 ? MOST_STOPS : MOST_STOPS_IN_SMALL_PANE;
    const count = Math.min(most, Math.ceil(screens / STRIDE));
    const home = { scroller, left: scroller.scrollLeft, top: scroller.scrollTop };
    for (let i = 1; i <= count; i++) stops.push({ ...home, ...(down > 0 ? { top: (down * i) / count } : { left: (across * i) / count }) });
    if (count > 0) stops.push(home);
  }

  /** @param {number} top */
  function scrollPage(top) {
    if (!isLocked()) scrollTo({ top, behavior: "instant" });
    return (pageTop = scrollY);
  }

  /**
   * Whether a changed element may show or hide text here that it did not at the last stop.
   * @param {[Element, number]} entry
   */
  function matters([e, lastTop]) {
    const box = boxOf(e);
    changed.set(e, box.top);
    const isNews = Number.isNaN(lastTop);
    if (box.height < THINNEST) return isNews && (box.height === 0 || Boolean(e.textContent?.trim()));
    const isBar = box.top === lastTop && box.height < innerHeight / 2;
    return !isBar && box.bottom > 0 && box.top < innerHeight;
  }

  return {
    /** Plans a scroll through the page and its largest panes and back. */
    plan() {
      const all = [...document.querySelectorAll("*")];
      const page = document.scrollingElement;
      const panes = all.filter((e) => e !== page && e.clientHeight > THINNEST && Math.max(...travelOf(e)) > THINNEST);
      panes.sort((a, b) => b.clientHeight - a.clientHeight);
      panes.slice(0, MOST_PANES).forEach(planStops);
      if (page) planStops(page); // last, since showing a pane moves it
      for (const root of [document, ...all.flatMap((e) => (e.shadowRoot instanceof ShadowRoot ? e.shadowRoot : []))]) {
        observer.observe(root, { subtree: true, attributes: true, childList: true, characterData: true });
      }
      return { stops: stops.length, elements: all.length };
    },

    /**
     * Goes to a stop, and returns how far down the page that is.
     * @param {number} stop
     */
    visit(stop) {
      const { scroller, left, top } = stops[stop];
      for (const e of restyled) {
        if (!inView(e, scroller)) continue;
        inViewState.set(e, ["class", "style"].flatMap((name) => /** @type {Attr} */ (e.getAttributeNode(name)?.cloneNode()) ?? []));
      }
      if (scroller === document.scrollingElement) return scrollPage(top);
      Reflect.apply(Element.prototype.scrollTo, scroller, [{ left, top, behavior: "instant" }]);
      const box = boxOf(scroller);
      return scrollPage(scrollY + (box.top < 0 || box.bottom > innerHeight ? box.top + (box.height - innerHeight) / 2 : 0));
    },

    scrollPage,

    /** Whether scripts have moved the page since it was scrolled, or changed what is on the screen. */
    hasResponded: () => [...changed].filter(matters).length > 0 || Math.abs(scrollY - pageTop) > innerHeight / 2,

    /** Gives the elements further down a frozen page the styles that they had when in view. */
    restore() {
      for (const [e, attributes] of inViewState) {
        if (boxOf(e).top < innerHeight * READING_LINE) continue;
        e.removeAttribute("class");
        e.removeAttribute("style");
        attributes.forEach((a) => e.setAttribute(a.name, a.value));
      }
    },

    /** Discards the changes so far, so that only later ones count as a response. */
    forget() {
      observer.takeRecords();
      changed.clear();
    },
  };
})();
