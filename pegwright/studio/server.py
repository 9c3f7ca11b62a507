"""The studio: keeps each open page up to date with a live session or a recording."""

import asyncio
import contextlib
import threading

from pydantic import ValidationError
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from pegwright.runs.recording.messages import Recording, State, Verdict
from pegwright.studio.cell_view import CellView
from pegwright.studio.findings import summarise_run
from pegwright.studio.page import as_json, make_page
from pegwright.studio.private_server import PrivateServer
from pegwright.studio.run_page import PANEL_SCRIPTS, by_topic, opening
from pegwright.studio.session import Order, Session

_UPDATE_SECONDS = 0.04


class Studio:
    """Listens from the moment that it is made. A port that is taken gives way to the next."""

    def __init__(self, source: Session | Recording, title: str, host: str, port: int) -> None:
        self._source, self._ready = source, threading.Event()
        data = {"title": title, "live": isinstance(source, Session)}
        page = make_page(title, (*PANEL_SCRIPTS, "jog_panel", "studio"), data, served=True)
        self._server = PrivateServer(host, port, page, self._talk)
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://{f'[{name}]' if ':' in name else name}:{self._server.get_port()}/"
        self._view = CellView(self._server)
        self._ready.set()

    def close(self) -> None:
        self._server.stop()

    async def _talk(self, connection: ServerConnection) -> None:
        await asyncio.to_thread(self._ready.wait)
        feed = _Feed(self._source)
        with contextlib.suppress(ConnectionClosed):
            while True:
                if news := feed.news():
                    await connection.send(as_json(news))
                with contextlib.suppress(TimeoutError, ValidationError):
                    text = await asyncio.wait_for(connection.recv(), _UPDATE_SECONDS)
                    self._obey(Order.model_validate_json(text), feed)

    def _obey(self, order: Order, feed: "_Feed") -> None:
        if order.do != "show":
            if isinstance(self._source, Session):
                self._source.orders.put(order)
        elif feed.recording and order.frame < len(feed.states):
            self._view.show(feed.recording.scene, feed.states[order.frame])


class _Feed:
    """What one page has been told."""

    def __init__(self, source: Session | Recording) -> None:
        self.recording: Recording | None = None
        self.states: list[State] = []
        self._source, self._told = source, 0
        self._status: dict[str, object] = {}

    def news(self) -> dict[str, object]:
        source, news = self._source, dict[str, object]()
        # Read before the messages, so that a page never hears "paused" ahead of the last of them.
        if isinstance(source, Session) and (status := source.status()) != self._status:
            news["status"] = self._status = status
        recording = source.recording if isinstance(source, Session) else source
        if recording is None:
            return news
        is_new = recording is not self.recording
        if is_new:
            self.recording, self.states, self._told = recording, [], 0
            news["opening"] = opening(recording)
        fresh = recording.messages[self._told :]
        self._told += len(fresh)
        self.states += [message for message in fresh if isinstance(message, State)]
        if fresh:
            news["messages"] = by_topic(fresh)
        if (is_new and source is recording) or (fresh and isinstance(fresh[-1], Verdict)):
            news["summary"] = summarise_run(recording)
        return news
