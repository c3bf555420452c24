"""The JSON API. docs/api.md is its contract."""

from typing import Any, TypeVar

from flask import Blueprint, jsonify, request
from pydantic import BaseModel, ConfigDict, ValidationError
from werkzeug import Response

from companion.common.errors import Malformed, Refusal, first_fault
from companion.common.units import to_ms
from companion.inputs.keys import KeyPresses
from companion.table.commands import parse_command
from web.context import box
from web.gate import admit

routes = Blueprint("api", __name__, url_prefix="/api")

Body = TypeVar("Body", bound=BaseModel)


class Switch(BaseModel):
    model_config = ConfigDict(strict=True)

    on: bool


def _body(model: type[Body]) -> Body:
    try:
        return model.model_validate_json(request.get_data())
    except ValidationError as error:
        raise Malformed(first_fault(error)) from None


@routes.get("/state")
def state() -> dict[str, Any]:
    return box().state()


@routes.post("/commands")
def commands() -> dict[str, Any]:
    return box().submit(parse_command(request.get_data()))


@routes.get("/clock")
def clock() -> dict[str, float]:
    return {"now_ms": to_ms(box().clock())}


@routes.post("/keys")
def keys() -> dict[str, bool]:
    return {"again": box().presses.heard_keys(_body(KeyPresses))}


@routes.post("/button-test")
def button_test() -> dict[str, Any]:
    box().test_buttons(_body(Switch).on)
    return box().state()


@routes.post("/new-code")
def new_code() -> Response:
    box().access.renew(request.remote_addr or "")
    box().tick()
    return admit(jsonify(code=box().access.secrets.code))


@routes.post("/shutdown")
def shutdown() -> dict[str, Any]:
    power = box().hardware.power
    if power is None:
        raise Refusal("Only an installed box can be shut down from the page.")
    answer = box().state()
    power.shut_down()
    return answer
