"""Dovecot, an SMTP server and Radicale on loopback, with one invented user."""

import email.policy
import getpass
import imaplib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from email.message import EmailMessage
from pathlib import Path

import httpx
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

USER, PASSWORD = "maya@example.com", "correct-horse-battery"
DOVECOT = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
listen = 127.0.0.1
protocols = imap
ssl = no
auth_failure_delay = 0
default_internal_user = {owner}
default_internal_group = {group}
default_login_user = {owner}
first_valid_uid = 1
mail_location = maildir:{folder}/mail/box
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={owner} gid={group} home={folder}/mail
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        return listening.getsockname()[1]


@contextmanager
def serving(command, port, **options):
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
    try:
        while True:
            assert process.poll() is None, f"{command} ended"
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.05)
        yield process
    finally:
        process.terminate()
        process.wait()


class Accounts(ExitStack):
    def __enter__(self):
        self.sent = []
        """(recipients, message) pairs."""
        self.imap, self.smtp, self.caldav = free_port(), free_port(), free_port()
        folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self._dovecot(folder)
        smtp = Controller(self, "127.0.0.1", self.smtp, authenticator=self._login, auth_require_tls=False)
        smtp.start()
        self.callback(smtp.stop)
        self._radicale(folder)
        return self

    @property
    def options(self):
        """For `habitus init`."""
        servers = {"imap": f"imap://127.0.0.1:{self.imap}", "smtp": f"smtp://127.0.0.1:{self.smtp}"}
        user = {"name": "Maya Chen", "email": USER, "timezone": "America/Los_Angeles"}
        return [f"--{key}={value}" for key, value in (servers | user | {"calendar": self._url}).items()]

    def receive(self, sender, subject, body, subtype="plain"):
        message = EmailMessage(email.policy.SMTP)
        message["From"], message["To"], message["Subject"] = sender, USER, subject
        message["Message-ID"] = f"<{time.time_ns()}@example.org>"
        message.set_content(body, subtype)
        with self._mailbox() as box:
            return int(box.append("INBOX", None, None, message.as_bytes())[1][0].split()[2].rstrip(b"]"))

    def count(self, folder, criteria="ALL"):
        with self._mailbox() as box:
            return len(box.search(None, criteria)[1][0].split()) if box.select(folder)[0] == "OK" else 0

    def put_event(self, uid, *lines):
        event = ["BEGIN:VEVENT", f"UID:{uid}", "DTSTAMP:20260101T000000Z", *lines, "END:VEVENT"]
        text = "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:test", *event, "END:VCALENDAR", ""])
        self._dav("PUT", f"{uid}.ics", content=text)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.sent.append((envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.default)))
        return "250 OK"

    @property
    def _url(self):
        return f"http://127.0.0.1:{self.caldav}/"

    def _login(self, server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == PASSWORD.encode(), handled=False)

    def _mailbox(self):
        box = imaplib.IMAP4("127.0.0.1", self.imap)
        box.login(USER, PASSWORD)
        return box

    def _dav(self, method, path, **options):
        url = f"{self._url}{USER}/main/{path}"
        httpx.request(method, url, auth=(USER, PASSWORD), trust_env=False, **options).raise_for_status()

    def _dovecot(self, folder):
        owner, group = ("nobody", "nogroup") if os.getuid() == 0 else (getpass.getuser(), os.getgid())
        folder.chmod(0o755)
        (folder / "mail").mkdir()
        shutil.chown(folder / "mail", owner, group)
        config = DOVECOT.format(folder=folder, owner=owner, group=group, password=PASSWORD, port=self.imap)
        (folder / "dovecot.conf").write_text(config)
        program = shutil.which("dovecot") or "/usr/sbin/dovecot"
        self.enter_context(serving([program, "-F", "-c", folder / "dovecot.conf"], self.imap))

    def _radicale(self, folder):
        (folder / "users").write_text(f"{USER}:{PASSWORD}\n")
        options = [f"--server-hosts=127.0.0.1:{self.caldav}", f"--storage-filesystem-folder={folder}/calendars"]
        options += ["--auth-type=htpasswd", f"--auth-htpasswd-filename={folder}/users", "--auth-delay=0"]
        options += ["--auth-htpasswd-encryption=plain", "--logging-level=critical"]
        self.enter_context(serving([sys.executable, "-m", "radicale", "--config=", *options], self.caldav))
        self._dav("MKCALENDAR", "")
