"""`Project` and `load_project`: the model, joined with the connectors."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from .analysis.variables import refuse_near_miss
from .connectors import declared_in
from .connectors.api.model import ApiEndpoint
from .connectors.database.model import DatabaseEndpoint
from .connectors.datastore.model import DatastoreEndpoint
from .connectors.email import Email
from .connectors.files.model import FileEndpoint
from .connectors.http.model import HttpEndpoint
from .connectors.outside.model import ConnectorEndpoint
from .connectors.salesforce.builder import SalesforceEndpoint
from .connectors.variable import VariableEndpoint
from .engine import functions as _functions  # noqa: F401  (registers them, for runs and for analysis)
from .exports.overrides import Overrides, override
from .model.activities import PreviousTarget
from .model.catalog import Catalog
from .model.project import BaseProject


class Project(BaseProject):
    """What is deployed: operations, scripts, endpoints and project variables.

    `hidden` names the variables whose values must never be shown.
    """

    def temporary_storage(self, name: str = "Temporary Storage") -> FileEndpoint:
        return FileEndpoint(self, name, "tempstorage")

    def local_storage(self, name: str = "Local Storage", path: str = "") -> FileEndpoint:
        return FileEndpoint(self, name, "localstorage", path)

    def ftp(self, name: str, path: str = "") -> FileEndpoint:
        return FileEndpoint(self, name, "ftp", path)

    def file_share(self, name: str, path: str = "") -> FileEndpoint:
        return FileEndpoint(self, name, "fileshare", path)

    def variable_endpoint(self, variable: str, *, name: str = "") -> VariableEndpoint:
        return VariableEndpoint(self, variable, name)

    def http(
        self, name: str, base_url: str = "", *, headers: Mapping[str, str] | None = None
    ) -> HttpEndpoint:
        return HttpEndpoint(self, name, base_url, headers or {})

    def datastore(self, name: str = "Cloud Datastore") -> DatastoreEndpoint:
        return DatastoreEndpoint(self, name)

    def database(self, name: str) -> DatabaseEndpoint:
        return DatabaseEndpoint(self, name)

    def api(self, name: str = "API") -> ApiEndpoint:
        return ApiEndpoint(self, name)

    def salesforce(self, name: str = "Salesforce") -> SalesforceEndpoint:
        return SalesforceEndpoint(self, name)

    def connector(self, name: str, adapter: str = "connector") -> ConnectorEndpoint:
        return ConnectorEndpoint(self, name, adapter)

    def email(
        self, name: str, to: str = "", subject: str = "", body: str = "", *, sender: str = "", cc: str = ""
    ) -> Email:
        return self.add(Email(name, to=to, subject=subject, body=body, sender=sender, cc=cc))

    def previous_target(self) -> PreviousTarget:
        """The source "Use Source from Previous Operation"."""
        return PreviousTarget()

    def supply(
        self, variables: Mapping[str, object] | None = None, overrides: Overrides | None = None
    ) -> None:
        """Set project variables, and the settings of activities, as `load_project` does."""
        spellings = {name.lower(): name for name in self.variables} if variables else {}
        named = {given.removeprefix("$"): value for given, value in (variables or {}).items()}
        for name in named:
            if name.lower() not in spellings:
                refuse_near_miss(self, name)
        for name, value in named.items():
            self.variables[spellings.setdefault(name.lower(), name)] = value
        override(self.components, overrides or {})


def load_project(
    path: str | PathLike[str],
    variables: Mapping[str, object] | None = None,
    overrides: Overrides | None = None,
) -> Project:
    """Read a Design Studio `.jpk` or folder, or an Integration Studio JSON file.

    Exports encrypt some values. `variables` supplies project variables, and `overrides` the settings of
    activities, by name or tag: `{"Send": {"url": "https://example.com/in"}}`.
    """
    from .exports.design_studio.reader import EntityReader
    from .exports.integration_studio.reader import FormReader
    from .exports.loading import read_export

    exported = read_export(path, declared_in("exports", EntityReader, FormReader))
    project = Project(exported.name, exported.variables, exported.hidden)
    project.components = Catalog(exported.components, of_export=True)
    project._path = Path(path).absolute()
    project.supply(variables, overrides)
    return project
