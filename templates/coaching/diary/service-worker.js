{% load static %}// Keeps one page, to check in and log from with no connection, and the files that it needs. It keeps no health data.
"use strict";

importScripts("{% static 'cairn/push-worker.js' %}");

const OFFLINE = "{% url 'offline' %}";
const FILES = [
  "{% static 'cairn/vendor/pico.min.css' %}", "{% static 'cairn/theme.css' %}", "{% static 'cairn/layout.css' %}",
  "{% static 'cairn/my-day.css' %}", "{% static 'cairn/logo.svg' %}",
  "{% static 'cairn/outbox.js' %}", "{% static 'cairn/offline.js' %}", "{% static 'cairn/check-in.js' %}",
];
// Only where the app opens. Any other page, such as a download, may take as long as it needs.
const [HOME, TODAY] = ["{% url 'home' %}", "{% url 'today' %}"];
const [PATIENCE, PATIENCE_WHEN_ASKED] = [6000, 60_000]; // ms
const keep = async () => (await caches.open("offline")).addAll([OFFLINE, ...FILES]);
let refreshed = false;
let patientUntil = 0; // "Try again" waits longer, for a slow link, also after a redirect

self.addEventListener("install", (event) => event.waitUntil(keep().then(() => self.skipWaiting())));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

async function page(request, url) {
  if (url.search === "?wait") patientUntil = Date.now() + PATIENCE_WHEN_ASKED;
  const patience = Math.max(PATIENCE, patientUntil - Date.now());
  const tooLate = new Promise((resolve) => [HOME, TODAY].includes(url.pathname) && setTimeout(resolve, patience));
  const response = await Promise.race([fetch(request).catch(() => null), tooLate]);
  // While Cairn is down, the proxy in front of it answers with a 502 or a 504.
  if (!response || [502, 504].includes(response.status)) return (await caches.match(OFFLINE)) ?? response ?? fetch(request);
  // Once each time the worker wakes, so that the copies follow an upgrade.
  if (!refreshed) keep().catch(() => {});
  refreshed = true;
  return response;
}

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (request.method !== "GET") return;
  if (request.mode === "navigate") event.respondWith(page(request, url));
  else if (url.search === "?kept") event.respondWith(caches.match(url.pathname).then((kept) => kept ?? fetch(request)));
});
