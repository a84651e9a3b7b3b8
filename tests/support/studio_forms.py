"""Writes the same answers into forms of different shapes, and scrambles the stored names of an export."""

from itertools import count
from typing import NamedTuple

from .integration_studio import component


class Choice(NamedTuple):
    """`others` are the labels that weren't chosen. The first of those is the default."""

    label: str
    others: tuple[str, ...] = ()


class Table(dict):
    pass


class Picked(NamedTuple):
    name: str


class Secret(NamedTuple):
    text: str


class Plain:
    """A flat list, with the documented labels and telling names."""

    def adapter(self, name):
        return name.lower().replace(" ", "")

    def function(self, adapter, verb):
        return f"{self.adapter(adapter)}_{verb.lower().replace(' ', '_')}"

    def form(self, answers):
        return [self.field(label, answer) for label, answer in answers.items()]

    def field(self, label, answer):
        return {"name": label.lower().replace(" ", "_"), "displayName": label, **self.answer(answer)}

    def answer(self, answer):
        match answer:
            case Choice(label, others):
                codes = {each: self.code(number, each) for number, each in enumerate((*others, label))}
                listed = [{"enumValue": each, "realValue": code} for each, code in codes.items()]
                return {"enumValues": listed, "defaultValue": listed[0]["realValue"], "value": codes[label]}
            case Table():
                return self.table(answer)
            case Picked(name):
                return {"type": "list-object", "value": {"N": name, "T": "object", "selectedIndex": 3}}
            case Secret(text):
                return {"widgetHint": "password", "value": text}
        return {"value": answer, "defaultValue": False} if answer is True else {"value": answer}

    def code(self, number, label):
        return label.upper().replace(" ", "_")

    def table(self, rows):
        return {"type": "table", "value": [{"name": name, "value": value} for name, value in rows.items()]}

    def endpoint(self, name, adapter, answers=None):
        return component(600, name, adapterId=self.adapter(adapter), properties=self.form(answers or {}))

    def activity(self, name, endpoint, verb, polarity, answers=None, **keys):
        kind = {
            "adapterId": endpoint["adapterId"],
            "functionName": self.function(endpoint["adapterId"], verb),
        }
        form = self.form(answers or {})
        return component(
            500, name, **kind, polarity=polarity, endpoint={"id": endpoint["id"]}, properties=form, **keys
        )


class Odd(Plain):
    """Pages and groups, labels in capitals with a suffix, numbers for choices, and names that say nothing."""

    def __init__(self):
        self._numbers = count()

    def adapter(self, name):
        return name

    def function(self, adapter, verb):
        return verb.replace(" ", "")

    def form(self, answers):
        unused = {"name": "x", "displayName": "Something New", "defaultValue": "3", "value": 3}
        group = {"type": "group", "displayName": "Optional Settings", "children": super().form(answers)[::-1]}
        hidden = {"name": "entityId", "hidden": True, "defaultValue": 7}
        return [hidden, {"name": "page", "type": "pagination", "children": [unused, group]}]

    def field(self, label, answer):
        name = f"f{next(self._numbers)}"
        return {"name": name, "displayName": f"{label.upper()} (Optional)", **self.answer(answer)}

    def code(self, number, label):
        return str(9 - number)

    def table(self, rows):
        columns = [{"name": "c1", "displayName": "Name"}, {"name": "c2", "displayName": "Value"}]
        value = [{"c1": name, "c2": value} for name, value in rows.items()]
        return {"type": "object", "multiple": True, "properties": columns, "value": value}


def node(name, *children, **keys):
    """A node of a JSON tree. A name that ends in * is an array of its children, and a child may be a name."""
    listed = [{"N": each, "T": "string"} if isinstance(each, str) else each for each in children]
    if name.endswith("*"):
        listed = [{"N": "item", "MX": "unbounded", "C": listed}]
    return {"N": name.rstrip("*"), "MX": 1, "C": listed, **keys}


def scramble(stored, numbers=None):
    """Gives every labelled setting another stored name, in place, and says how many there were."""
    numbers = numbers or count()
    if isinstance(stored, list):
        return sum(scramble(each, numbers) for each in stored)
    if not isinstance(stored, dict):
        return 0
    is_setting = bool(stored.get("displayName")) and "name" in stored and "id" not in stored
    if is_setting:
        stored["name"] = f"scrambled{next(numbers)}"
    return is_setting + scramble(list(stored.values()), numbers)
