"""The user's mail: read over IMAP, sent over SMTP. Reading marks nothing as read."""

import asyncio
import re
import ssl
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import tzinfo
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formataddr, localtime, make_msgid
from typing import Annotated, Any

import aiosmtplib
import html2text
import imap_tools
from imap_tools import AND, BaseMailBox, MailMessage, MailMessageFlags
from pydantic import Field

from habitus.agent.tools.accounts import TIMEOUT_SECONDS, Address, MailAccount, password
from habitus.agent.tools.functions import Functions, Refusal, before_any_change
from habitus.checkers import values
from habitus.checkers.records import User

LISTED = 10
PREVIEW_CHARACTERS = 160
People = Sequence[Annotated[str, Field(json_schema_extra={"format": "email"})]]


class Mail:
    def __init__(self, account: MailAccount, user: User, zone: tzinfo | None) -> None:
        self._account, self._zone = account, zone
        self._name, self._sender = user.full_name, user.email or account.username

    def toolset(self) -> Functions:
        reads: list[Callable[..., str]] = [self.list_inbox, self.search, self.read]
        return Functions.of("mail", reads, [self.send, self.reply, self.save_draft, self.delete_email])

    def list_inbox(self, unread: bool = False) -> str:
        """List the newest emails, giving message_id, email, subject."""
        return self._list("", unread)

    def search(self, query: str) -> str:
        """Find the emails with a name or a word in them, giving message_id, email, subject."""
        return self._list(query, unread=False)

    def _list(self, query: str, unread: bool) -> str:
        words = [word for word in re.split(r"[\s\0]+", query) if word][:20]
        criteria: dict[str, Any] = {"all": True, "text": words or None, "seen": False if unread else None}
        with self._inbox() as box, before_any_change("the search failed"):
            found = list(
                box.fetch(AND(**criteria), "UTF-8", limit=LISTED + 1, mark_seen=False, reverse=True, bulk=True)
            )
        found.sort(key=lambda message: -int(message.uid or 0))
        lines = [f"{self._heading(m)}, starts={' '.join(_body(m).split())[:PREVIEW_CHARACTERS]}" for m in found]
        return "\n".join(lines[:LISTED] + ["There are older ones too."] * (len(found) > LISTED)) or "Nothing found."

    def read(self, message_id: int) -> str:
        """Show the whole text of one email."""
        message = self._fetch(message_id)
        files = ", ".join(attachment.filename for attachment in message.attachments)
        extras = {"to": ", ".join(message.to), "cc": ", ".join(message.cc), "attachments": files}
        return f"{self._heading(message)}{''.join(f', {k}={v}' for k, v in extras.items() if v)}\n{_body(message)}"

    async def send(self, to: People, subject: str, body: str, cc: People = (), bcc: People = ()) -> str:
        """Send a new email."""
        return await self._deliver(self._compose(to, subject, body, cc, bcc))

    async def reply(self, message_id: int, to: People, body: str, cc: People = (), bcc: People = ()) -> str:
        """Send a reply to an email."""
        original = await asyncio.to_thread(self._fetch, message_id)
        subject = re.sub(r"(?i)^(?:re: *)*", "Re: ", " ".join(original.subject.split()), count=1)
        message = self._compose(to, subject, body, cc, bcc)
        ids = re.findall(r"<[!-;=?-~]+>", " ".join(str(original.obj.get(h, "")) for h in ("References", "Message-ID")))
        if ids:
            message["In-Reply-To"], message["References"] = ids[-1], " ".join(ids[-20:])
        return await self._deliver(message)

    def save_draft(self, to: People, subject: str, body: str, cc: People = (), bcc: People = ()) -> str:
        """Save an email as a draft without sending it."""
        self._file(self._compose(to, subject, body, cc, bcc), "Drafts", MailMessageFlags.DRAFT)
        return "Saved in the drafts."

    def delete_email(self, message_id: int) -> str:
        """Delete an email, which moves it to the trash."""
        self._fetch(message_id)
        with self._inbox() as box:
            box.move(str(message_id), _folder(box, "Trash"))
        return "Moved to the trash."

    async def check(self) -> None:
        """Logs in to both servers, and raises if either refuses."""
        await asyncio.to_thread(self.list_inbox)
        (await self._smtp()).close()

    def _compose(self, to: People, subject: str, body: str, cc: People, bcc: People) -> EmailMessage:
        """A rule judged each item as one address, so an item that holds more, or a line break, is refused."""
        for item in (*to, *cc, *bcc):
            if len(values.addresses(item)) != 1 or not item.isprintable():
                raise Refusal(f"{values.quote(item)} is not one email address.")
        if not to:
            raise Refusal("an email needs someone in `to`.")
        message = EmailMessage(SMTP)
        with before_any_change("the email cannot be written"):
            message["From"], message["Subject"] = formataddr((self._name, self._sender)), " ".join(subject.split())
            for header, people in (("To", to), ("Cc", cc), ("Bcc", bcc)):
                if people:
                    message[header] = ", ".join(people)
            message["Date"] = localtime().astimezone(self._zone)
            message["Message-ID"] = make_msgid(domain=self._sender.rpartition("@")[2])
            message.set_content(body)
        return message

    async def _deliver(self, message: EmailMessage) -> str:
        with closing(await self._smtp()) as smtp:
            try:
                refused, _ = await smtp.send_message(message)
            except (aiosmtplib.SMTPResponseException, aiosmtplib.SMTPRecipientsRefused) as error:
                raise Refusal(f"the mail server refused it: {error}") from error
        try:  # it has gone, so nothing that fails from here on may pass for a refusal
            await asyncio.to_thread(self._file, message, "Sent", MailMessageFlags.SEEN)
            copy = ""
        except Exception:
            copy = " No copy could be put in the sent folder."
        return (f"Sent, but not to {', '.join(refused)}, which the server refused." if refused else "Sent.") + copy

    async def _smtp(self) -> aiosmtplib.SMTP:
        at = Address.of(self._account.smtp)
        upgrade = not (at.tls or at.is_local)
        smtp = aiosmtplib.SMTP(
            hostname=at.host, port=at.port, use_tls=at.tls, start_tls=upgrade, timeout=TIMEOUT_SECONDS
        )
        with before_any_change(f"cannot log in to {self._account.smtp}"):
            await smtp.connect()
            try:
                await smtp.ehlo()
                if smtp.supports_extension("auth"):
                    await smtp.login(self._account.username, password("mail"))
            except BaseException:
                smtp.close()
                raise
        return smtp

    @contextmanager
    def _inbox(self) -> Iterator[BaseMailBox]:
        at = Address.of(self._account.imap)
        box: BaseMailBox | None = None
        try:
            with before_any_change(f"cannot log in to {self._account.imap}"):
                if at.is_local and not at.tls:
                    box = imap_tools.MailBoxUnencrypted(at.host, at.port, TIMEOUT_SECONDS)
                else:  # imaplib checks no certificate unless it is given a context
                    kind = imap_tools.MailBox if at.tls else imap_tools.MailBoxStartTls
                    box = kind(at.host, at.port, TIMEOUT_SECONDS, ssl_context=ssl.create_default_context())
                box.login(self._account.username, password("mail"))
            yield box
        finally:
            with suppress(Exception):
                if box:
                    box.logout()

    def _fetch(self, message_id: int) -> MailMessage:
        with self._inbox() as box, before_any_change("the email cannot be read"):
            for message in box.fetch(AND(uid=str(message_id)), mark_seen=False):
                return message
        raise Refusal(f"the inbox has no email with the message_id {message_id}.")

    def _file(self, message: EmailMessage, use: str, flag: str) -> None:
        with self._inbox() as box:
            box.folder.set(folder := _folder(box, use))
            if not box.uids(AND(header=imap_tools.H("Message-ID", message["Message-ID"]))):  # some servers file it
                box.append(message.as_bytes(), folder, flag_set=[flag])

    def _heading(self, message: MailMessage) -> str:
        name, subject = message.from_values.name if message.from_values else "", " ".join(message.subject.split())
        sent = f", date={message.date.astimezone(self._zone):%Y-%m-%d %H:%M}" if message.date.year > 1900 else ""
        return f"message_id={message.uid}, from={name}, email={message.from_}{sent}, subject={subject}"


def _body(message: MailMessage) -> str:
    return (message.text or html2text.html2text(message.html, bodywidth=0)).replace("\r\n", "\n").strip()


def _folder(box: BaseMailBox, use: str) -> str:
    """The folder that the server marks for that use, or else the one of that name."""
    with before_any_change(f"there is no folder for {use}"):
        marked = [folder.name for folder in box.folder.list() if f"\\{use}" in folder.flags]
        if not marked and not box.folder.exists(use):
            box.folder.create(use)
    return marked[0] if marked else use
