"""API activities in exports."""

from ...exports.integration_studio.reader import ActivityForm, FormReader
from ...model.activities import Activity, Role
from .model import ApiActivity


class IntegrationStudio(FormReader):
    """Request and Response, which have no settings but a schema."""

    payload = "documents"
    endpoints = {"api": {}}
    spellings = dict.fromkeys(("apis", "customapi", "harmonyapi", "apimanager"), "api")

    def read_activity(self, form: ActivityForm) -> Activity | None:
        if form.adapter != "api":
            return None
        settings = form.read({})
        if "soap" in form.verbs:
            settings.refuse("serving SOAP isn't simulated")
        answers = "response" in form.verbs or (form.polarity == "target" and "request" not in form.verbs)
        role: Role = "target" if answers else "source"
        return form.activity(ApiActivity, role)
