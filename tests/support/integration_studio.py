"""Writes small Integration Studio exports for the tests."""

import json

from pytest_jitterbit.project import load_project


def load_components(folder, *components, assets=(), workflows=(), **options):
    path = folder / "Orders.json"
    project = {"name": "Orders", "components": components, "workflows": workflows}
    path.write_text(json.dumps({"project": project, "assets": assets}))
    return load_project(path, **options)


def component(code, name, **keys):
    return {"type": code, "id": name.lower(), "name": name, **keys}


def operation(name, *steps, **keys):
    return component(200, name, steps=[{"id": step, "type": code} for step, code in steps], **keys)


def endpoint(name, adapter, **answers):
    form = [{"name": key, "value": value} for key, value in answers.items()]
    return component(600, name, adapterId=adapter, properties=form)


def activity(name, adapter, polarity, answers=None, **keys):
    form = [
        {"type": "pagination", "children": [{"name": key, **leaf} for key, leaf in (answers or {}).items()]}
    ]
    function = {"adapterId": adapter, "functionName": f"{adapter}_read", "polarity": polarity}
    return component(500, name, endpoint={"id": "scratch"}, properties=form, **function) | keys


def transformation(source, target, rules=(), **keys):
    return component(700, "Map", source=source, target=target, mappingRules=rules, **keys)


def rule(place, script, **keys):
    return {"targetScript": place, "transformScript": f"<trans>\n{script}\n</trans>", **keys}
