"""E-mails and e-mail targets in exports."""

from typing import Any

from ...exports.design_studio.entities import Entity
from ...exports.design_studio.reader import EntityReader, source_or_target
from ...exports.integration_studio.reader import FormReader
from ...exports.integration_studio.stored import EMAIL, Stored, identity, other_keys, settings_of
from ...exports.settings import Identity, StoredSettings
from ...model.components import Component, Unsupported
from . import Email, EmailTarget

# After those that are read comes how to reach the mail server, which a test never does.
_KEYS = {"to", "cc", "bcc", "subject", "message", "from", "replyTo"}
_KEYS |= {"mailServer", "useSSL", "useAuthentication"}


class DesignStudio(EntityReader):
    """E-mail messages, and the targets that attach data to one."""

    no_effect = {
        "EmailMessage": {"Mail goes to the outbox.": "account account_password smtp_servers use_ssl"},
        "Source Target": {"It only labels the unit beside it.": "attachment_size_limit_unit_name"},
    }

    def read(self, entity: Entity) -> Component | None:
        if entity.type == "EmailMessage":
            keys = {"to": "send_to", "body": "message_text", "sender": "sent_from", "reply_to": "reply_to"}
            return _email(entity.identity, entity.settings, keys)
        return self._target(entity) if entity.location == "emailtarget" and entity.role == "target" else None

    def _target(self, entity: Entity) -> EmailTarget:
        settings = entity.settings
        message = self.entities.of_type("EmailMessage", settings.text("email_message_id"))
        if not isinstance(email := message and self.component(message.id), Email):
            settings.refuse("the export doesn't hold its e-mail in a form that can be sent")
            email = None
        unit = settings.number("attachment_size_limit_unit", 1)
        return source_or_target(
            EmailTarget,
            entity,
            "email",
            email=email,
            attachment_name=settings.text("attachment_name"),
            separately=settings.flag("send_attachments_separately"),
            size_limit=settings.number("attachment_size_limit_num") * unit,
        )


class IntegrationStudio(FormReader):
    """E-mail notifications."""

    def read(self, stored: Stored) -> Component | None:
        if stored["type"] != EMAIL:
            return None
        keys = {"to": "to", "body": "message", "sender": "from", "reply_to": "replyto"}
        return _email(identity(stored), settings_of(stored), keys, other_keys(stored, _KEYS))


def _email(
    identity: Identity, settings: StoredSettings, keys: dict[str, str], unknown: tuple[str, ...] = ()
) -> Component:
    """`keys` are those of the fields that the two formats spell differently."""
    texts: dict[str, Any] = {
        name: settings.text(keys.get(name, name)) for name in (*keys, "subject", "cc", "bcc")
    }
    if settings.problem:
        return Unsupported(**identity, reason=settings.problem)
    return Email(**identity, **texts, unknown_settings=unknown)
