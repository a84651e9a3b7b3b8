"""Variable activities in exports."""

from ...exports.design_studio.entities import Entity
from ...exports.design_studio.reader import EntityReader, source_or_target
from ...exports.integration_studio.reader import ActivityForm, FormReader
from ...model.activities import Activity
from . import VariableActivity


class DesignStudio(EntityReader):
    """Global Variable sources and targets."""

    def read(self, entity: Entity) -> Activity | None:
        if entity.location != "globaldata":
            return None
        append = entity.role == "target" and entity.settings.flag("append_file")
        name = entity.settings.text("locator").removeprefix("$")
        return source_or_target(VariableActivity, entity, "variable", "utf-8", variable=name, append=append)


class IntegrationStudio(FormReader):
    """The Variable connector's Read and Write."""

    payload = "documents"
    endpoints = {"variable": {"variable": "Variable Name, Variable"}}

    def read_activity(self, form: ActivityForm) -> Activity | None:
        if form.adapter != "variable" or form.polarity == "call":
            return None
        settings = form.read({})
        if not (name := form.connection.text("variable")) and not form.connection.problem:
            settings.refuse("the export doesn't hold the variable of its endpoint")
        return form.activity(VariableActivity, form.polarity, seen=True, variable=name)
