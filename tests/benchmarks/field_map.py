"""Holds the field map against runs: `python -m tests.benchmarks.field_map [--count=30] [--seed=1] EXPORT...`.

It picks target fields that have a source field, at random and as many from each export. The project is run on
samples, and then again with one source field changed: each that the map names, and three others beside them.
"""

import argparse
import csv
import io
import json
import random
import re
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from time import process_time

from lxml import etree

from pytest_jitterbit import load_project
from pytest_jitterbit.analysis.graph import Graph
from pytest_jitterbit.analysis.lineage import deliveries
from pytest_jitterbit.secrets.stored import invent_credentials
from pytest_jitterbit.trace.events import StepFinished
from pytest_jitterbit.trace.results import StepRun
from pytest_jitterbit.trials.bench import Bench
from pytest_jitterbit.trials.objective import Objective
from pytest_jitterbit.trials.search import Search
from pytest_jitterbit.trials.starts import Start
from pytest_jitterbit.trials.supplying import Supplier

OTHERS = 3


def words(name):
    return [re.sub(r"[\W_]", "", each).lower() for each in name.replace("[]", "").split(".") if each]


def leaves(data, path=()):
    if isinstance(data, dict):
        return [leaf for key, each in data.items() for leaf in leaves(each, (*path, *words(key)))]
    if isinstance(data, list):
        return [leaf for each in data for leaf in leaves(each, path)]
    return [(path, data)]


def xml_leaves(element, path=()):
    path = (*path, *words(etree.QName(element).localname))
    found = [(path, element.text), *(((*path, *words(key)), value) for key, value in element.items())]
    return found + [leaf for child in element for leaf in xml_leaves(child, path)]


def field_in(text, delivery):
    """Read from the data itself, and not as the map does."""
    cell = delivery.cell
    if cell is None or isinstance(cell.place, int):
        at = (
            cell.place if cell else [each.name for each in delivery.target.layout.fields].index(delivery.name)
        )
        layout = getattr(cell and cell.maker, "target", None)
        rows = csv.reader(
            io.StringIO(text), delimiter=layout.delimiter.replace(r"\t", "\t") if layout else ","
        )
        return [row[at] for row in rows if row[at:]]
    found = xml_leaves(etree.fromstring(text.encode())) if text.startswith("<") else leaves(json.loads(text))
    name = words(delivery.name)
    return [value for path, value in found if list(path) in (name, name[1:])]


def sent(trial, delivery):
    steps = (
        each for each in trial.trace.of(StepFinished) if each.run.operation.tag == delivery.operation.tag
    )
    texts = [StepRun(trial.trace, each).input for each in steps if each.step.tag == delivery.target.tag]
    return [value for text in texts if text for value in field_in(text, delivery)]


def is_slot_of(slot, origin, trial):
    source, name = trial.scenario.inputs[slot.door].component, words(origin.name)
    if origin.kind == "look-up" and slot.door.by != "query":
        return slot.door.by == "function" and "lookup" in slot.door.name.lower()
    if not (source and origin.source and slot.field):
        return False
    if origin.kind == "field" and source.name != origin.source.name:
        return False
    own = [word for each in slot.field for word in words(each) if word != "item"]
    # Either may have the record's own name before it, and a database's names its table.
    if slot.door.by == "query":
        return own[-1:] == name[-1:]
    return name in (own, own[1:]) or name[1:] == own


def other_than(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 7
    text = str(value)
    if re.match(r"\d{4}-\d\d-\d\d", text):
        return f"{int(text[:4]) - 1}-{int(text[5:7]) % 12 + 1:02}-{int(text[8:10]) % 28 + 1:02}{text[10:]}"
    return {"true": "false", "false": "true"}.get(text) or ("7" if text[:1].isdigit() else "Z") + text


class Checker:
    def __init__(self, path):
        self.project = invent_credentials(load_project(path))
        self.graph = Graph(self.project)
        start = process_time()
        self.map = deliveries(self.graph)
        print(f"{path}: {len(self.map):,} fields mapped in {process_time() - start:.2f} s")
        self.search = cache(self._search)

    def _search(self, root):
        bench, family = Bench(Supplier(self.project), {}), self.graph.family(root)
        trials = Search(Start(root, family), bench, Objective(self.graph, family)).run()
        return bench, [each for each in trials if each.scenario.entry is root]

    def candidates(self):
        """Those that a step sends, since a step's data is in the trace."""
        for delivery, mix in self.map.items():
            is_column = delivery.cell or getattr(delivery.target, "layout", None)
            if (
                is_column
                and delivery.target in delivery.operation.steps
                and any(x.is_data for x in mix.origins())
            ):
                yield delivery

    def verdict(self, delivery, chance):
        mix, verdict = self.map[delivery], "never sent a sample"
        roots = [each for each in self.graph.leading_to(delivery.operation) if each in self.graph.roots()]
        for bench, trials in map(self.search, roots):
            for trial in (each for each in trials if any(sent(each, delivery))):

                def matters(column, bench=bench, trial=trial):
                    slots = trial.givens.slots.items()
                    edits = {slot: other_than(value) for slot, value in slots if slot.column == column}
                    changed = bench.run(trial.scenario.with_edits(edits))
                    return sent(changed, delivery) != sent(trial, delivery)

                columns = list(dict.fromkeys(slot.column for slot in trial.givens.slots))
                named = [x for x in columns if any(is_slot_of(x, origin, trial) for origin in mix.origins())]
                if not named:
                    verdict = verdict if "DISAGREES" in verdict else "has no sample of its source in one run"
                    continue
                if not any(map(matters, named)):
                    verdict = "DISAGREES: no source that the map names changed it"
                    continue
                others = [
                    each
                    for each in columns
                    if each.field
                    and each.door == named[0].door
                    and not any(is_slot_of(each, x, trial) for x, _ in mix.flows)
                ]
                missed = [x.name for x in chance.sample(others, min(OTHERS, len(others))) if matters(x)]
                return f"DISAGREES: it is also changed by {missed}" if missed else "agrees"
        return verdict


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("exports", nargs="+")
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance, verdicts = random.Random(options.seed), Counter()
    for number, path in enumerate(options.exports):
        checker = Checker(path)
        wanted = len(range(number, options.count, len(options.exports)))
        candidates = list(checker.candidates())
        for delivery in chance.sample(candidates, len(candidates)):
            if wanted:
                # Some projects call DebugBreak, which prints.
                with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                    verdict = checker.verdict(delivery, chance)
                verdicts[verdict.partition(":")[0]] += 1
                wanted -= verdict.startswith(("agrees", "DISAGREES"))
                print(f"  {delivery.operation.name}, {delivery.name}: {verdict}")
    print(dict(verdicts))


if __name__ == "__main__":
    main()
