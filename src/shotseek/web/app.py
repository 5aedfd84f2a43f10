"""The application: the routes, the page, and the guard round both."""

import json
import mimetypes
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Security
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from shotseek.errors import NotFound, ShotseekError, UsageError
from shotseek.web.context import Context
from shotseek.web.guard import Guard
from shotseek.web.routes import exports, library, player, search, selects, tags, trace

_LARGEST_JSON = 2 << 20


class Problem(BaseModel):
    """What went wrong, and what to do about it."""

    detail: str


class AsciiJson(JSONResponse):
    """A file name that is not UTF-8 holds surrogates, which only an escape can carry."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, separators=(",", ":"), allow_nan=False).encode()


def create_app(context: Context, *, token: str, port: int) -> FastAPI:
    app = FastAPI(
        title="shotseek",
        version=version("shotseek"),
        openapi_url="/api/openapi.json",
        # FastAPI's documentation pages load their scripts from the network.
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        max_body_size=_LARGEST_JSON,
        default_response_class=AsciiJson,
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"model": Problem}},
        exception_handlers={
            ShotseekError: _explain,
            OSError: _explain,
            ClientDisconnect: _explain,
            RequestValidationError: _explain_invalid,
        },
    )
    app.state.context = context
    # The guard does the checking. This only tells readers of the OpenAPI file.
    api = APIRouter(prefix="/api", dependencies=[Security(HTTPBearer(auto_error=False))])
    for view in (search, player, tags, trace, selects, exports, library):
        api.include_router(view.router)
    app.include_router(api)
    # The Windows registry may call a script plain text, which a browser then refuses to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "page", html=True))
    app.add_middleware(Guard, token=token, port=port)
    return app


async def _explain(_: Request, error: Exception) -> AsciiJson:
    status = 404 if isinstance(error, NotFound) else 400 if isinstance(error, UsageError) else 409
    return AsciiJson({"detail": str(error)}, status)


async def _explain_invalid(_: Request, error: RequestValidationError) -> AsciiJson:
    faults = (f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors()[:3])
    return AsciiJson({"detail": " ".join(faults)}, 400)
