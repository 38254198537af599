// The script of an export's page. Its types are in comments, since it is embedded as it is.

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {Point & { name?: string, color?: string }} Marker */
/**
 * @typedef {object} Manifest
 * @property {string} map
 * @property {string} time
 * @property {string} url
 * @property {number} tile_size
 * @property {number} yards_per_pixel
 * @property {number} max_zoom
 * @property {Point} origin
 * @property {{ north_west: Point, south_east: Point }} area
 * @property {[number, number][]} tiles
 */

const manifest = /** @type {Manifest} */ (parse(element("manifest").textContent));
document.title = `${manifest.map} at ${manifest.time}`;

// A Leaflet position [lat, lng] is the world's [x, y]: L.marker([-8950, -132]).addTo(map).
const map = "L" in window ? showTiles(manifest) : null;
if (map) {
  keepPlaceInUrl(map);
  showMarkers(map).catch((/** @type {unknown} */ error) => {
    fail(`markers.json cannot be shown. ${String(error)}`);
  });
} else {
  fail("Leaflet, which shows the map, did not load. Go online, or export with --leaflet.");
}

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} json
 * @returns {unknown}
 */
function parse(json) {
  return JSON.parse(json);
}

/** @param {string} message */
function fail(message) {
  element("failure").textContent = message;
  element("failure").hidden = false;
}

/** @param {Manifest} manifest */
function showTiles({ origin, area, tiles, url, tile_size, yards_per_pixel, max_zoom }) {
  const scale = 1 / (yards_per_pixel * 2 ** max_zoom);
  const transformation = new L.Transformation(-scale, scale * origin.y, -scale, scale * origin.x);
  const crs = Object.assign({}, L.CRS.Simple, { transformation });
  const map = L.map("map", { crs, maxZoom: max_zoom + 3, preferCanvas: true });
  const bounds = L.latLngBounds([area.north_west, area.south_east].map(({ x, y }) => [x, y]));

  const present = new Set();
  for (let up = 0; up <= max_zoom; up++) {
    for (const [x, y] of tiles) present.add(`${max_zoom - up}/${x >> up}/${y >> up}`);
  }
  const layer = L.tileLayer(url, { tileSize: tile_size, maxNativeZoom: max_zoom, bounds });
  layer.getTileUrl = ({ z, x, y }) =>
    present.has(`${z}/${x}/${y}`) ? L.Util.template(url, { z, x, y }) : L.Util.emptyImageUrl;
  map.fitBounds(bounds, { animate: false }).addLayer(layer);

  /** @param {L.LeafletMouseEvent} event */
  const showPosition = ({ latlng: { lat: x, lng: y } }) => {
    const column = Math.floor((origin.y - y) / (yards_per_pixel * tile_size));
    const row = Math.floor((origin.x - x) / (yards_per_pixel * tile_size));
    const tile = present.has(`${max_zoom}/${column}/${row}`) ? `, tile ${column}_${row}` : "";
    element("position").textContent = `x ${x.toFixed(1)}, y ${y.toFixed(1)}${tile}`;
  };
  return map.on({ mousemove: showPosition, click: showPosition });
}

/**
 * The place is `#x,y,zoom`.
 * @param {L.Map} map
 */
function keepPlaceInUrl(map) {
  const goToPlace = () => {
    const [x = NaN, y = NaN, zoom = manifest.max_zoom] = location.hash
      .slice(1)
      .split(",")
      .map(Number);
    if ([x, y, zoom].every(Number.isFinite)) map.setView([x, y], zoom, { animate: false });
  };
  goToPlace();
  addEventListener("hashchange", goToPlace);
  map.on("moveend", () => {
    const { lat: x, lng: y } = map.getCenter();
    history.replaceState(null, "", `#${x.toFixed(1)},${y.toFixed(1)},${map.getZoom()}`);
  });
}

/** @param {L.Map} map */
async function showMarkers(map) {
  const markers = parse((await readMarkers()).trim() || "[]");
  if (!Array.isArray(markers)) throw new Error("It is not a list.");
  markers.forEach((/** @type {unknown} */ marker, index) => {
    if (!isMarker(marker)) {
      fail(`Marker ${index + 1} of markers.json lacks a number for x or y.`);
      return;
    }
    const style = { radius: 7, color: "#000", weight: 2, fillOpacity: 1 };
    const dot = L.circleMarker([marker.x, marker.y], {
      ...style,
      fillColor: marker.color ?? "gold",
    });
    if (marker.name !== undefined) {
      // Leaflet would take a string for HTML.
      const label = document.createElement("span");
      label.textContent = marker.name;
      dot.bindTooltip(label);
    }
    dot.addTo(map);
  });
}

/**
 * @param {unknown} value
 * @returns {value is Marker}
 */
function isMarker(value) {
  const point = /** @type {Partial<Point> | null} */ (value);
  return Number.isFinite(point?.x) && Number.isFinite(point?.y);
}

/**
 * The text of markers.json, or from disk that of the page's copy.
 * @returns {Promise<string>}
 */
async function readMarkers() {
  const copy = `data:;base64,${element("markers").textContent}`;
  const response = await fetch(location.protocol === "file:" ? copy : "markers.json");
  if (!response.ok) return "";
  // A FileReader also knows UTF-16, which some Windows programs write.
  const reader = new FileReader();
  reader.readAsText(await response.blob());
  await new Promise((done) => (reader.onloadend = done));
  return /** @type {string} */ (reader.result);
}
