-- A store as release 0.1 wrote it. Never edit this: every later version must open it.
BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'habitus','m001_rules','2026-12-25 10:09:18.835995+00:00');
INSERT INTO "_sqlite_migrations" VALUES(2,'habitus','m002_journal','2026-12-25 10:09:18.836785+00:00');
INSERT INTO "_sqlite_migrations" VALUES(3,'habitus','m003_updater_states','2026-12-25 10:09:18.837365+00:00');
CREATE TABLE "changes" (
   "id" INTEGER PRIMARY KEY,
   "at" TEXT,
   "kind" TEXT,
   "source" TEXT,
   "profile" TEXT,
   "undone" INTEGER
);
INSERT INTO "changes" VALUES(1,'2026-12-25T10:09:18+00:00','import','rules.yaml','{"first_name":"Maya","last_name":"Chen","email":"maya@example.com","timezone":"America/Los_Angeles"}',0);
INSERT INTO "changes" VALUES(2,'2026-12-25T10:09:18+00:00','revoke','',NULL,0);
CREATE TABLE "episodes" (
   "id" INTEGER PRIMARY KEY,
   "thread" TEXT,
   "episode" TEXT
);
INSERT INTO "episodes" VALUES(1,'dd5a9cf7582e','{"task":"Pay Leo","user":{"first_name":"Maya","last_name":"Chen","email":"maya@example.com","phone_number":null,"timezone":"America/Los_Angeles"},"now":"2026-12-25T02:09:23.869254-08:00","tools":[{"name":"bank.pay","description":"Send money.","parameters":{"properties":{"to":{"type":"string"},"amount":{"type":"number"},"note":{"default":"","type":"string"},"private":{"default":false,"type":"boolean"}},"required":["to","amount"],"type":"object"},"read_only":false},{"name":"bank.send_text","description":"Send a text message.","parameters":{"properties":{"to":{"type":"string"},"message":{"type":"string"}},"required":["to","message"],"type":"object"},"read_only":false},{"name":"bank.balance","description":"Show the balance.","parameters":{"properties":{},"type":"object"},"read_only":true}],"calls":[{"tool":"bank.pay","proposed":{"to":"leo@example.com","amount":60},"args":{"to":"leo@example.com","amount":60,"private":true},"outcome":"ok","rules":["private"],"reason":""},{"tool":"bank.pay","proposed":{"to":"leo@example.com","amount":160},"args":{"to":"leo@example.com","amount":160,"private":true},"outcome":"waiting","rules":["private","ask_big"],"reason":"Rule ask_big: amount must be at most 150 (given: 160)."},{"tool":"bank.pay","proposed":{"to":"leo@example.com","amount":200},"args":{"to":"leo@example.com","amount":200,"private":true},"outcome":"rejected","rules":["private","ask_big","budget"],"reason":"Rule budget: amount must total at most 250 per month (given: 200). 190 is left."}]}');
CREATE TABLE "journal" (
   "id" INTEGER PRIMARY KEY,
   "thread" TEXT,
   "step" INTEGER,
   "position" INTEGER,
   "at" REAL,
   "tool" TEXT,
   "writes" INTEGER,
   "proposed" TEXT,
   "args" TEXT,
   "fingerprint" TEXT,
   "outcome" TEXT,
   "rules" TEXT,
   "reason" TEXT,
   "report" TEXT,
   "approval" TEXT
);
INSERT INTO "journal" VALUES(1,'dd5a9cf7582e',1,0,1.79819336376936101916e+09,'bank.pay',1,'{"to": "leo@example.com", "amount": 60}','{"to": "leo@example.com", "amount": 60, "private": true}','ac67835b523e3d7f228e887521c96e83f2dc5e793e1e0f6744b5d0282dc95ae6','ok','["private"]','','Paid.
It ran with {"private": true}, as the user''s rules require. Do not repeat it.',NULL);
INSERT INTO "journal" VALUES(2,'dd5a9cf7582e',2,0,1.79819336380727601049e+09,'bank.pay',1,'{"to": "leo@example.com", "amount": 160}','{"to": "leo@example.com", "amount": 160, "private": true}','03e84c17855820f9e91ed28a9cddc1ac35028d93272dddacc90208589be57808','waiting','["private", "ask_big"]','Rule ask_big: amount must be at most 150 (given: 160).','',NULL);
INSERT INTO "journal" VALUES(3,'dd5a9cf7582e',3,0,1.79819336383070111275e+09,'bank.pay',1,'{"to": "leo@example.com", "amount": 200}','{"to": "leo@example.com", "amount": 200, "private": true}','328b98bb6bd42dc3e325d04659f80c408d891fcd6476175e4f9978f8f2b7ace5','rejected','["private", "ask_big", "budget"]','Rule budget: amount must total at most 250 per month (given: 200). 190 is left.','',NULL);
CREATE TABLE "rule_versions" (
   "id" INTEGER PRIMARY KEY,
   "change_id" INTEGER REFERENCES "changes"("id"),
   "name" TEXT,
   "body" TEXT,
   "summary" TEXT
);
INSERT INTO "rule_versions" VALUES(1,1,'private','{"name": "private", "trigger": "bank.pay", "field": "private", "require": {"equals": true}, "on_violation": "repair"}','bank.pay: private must be true.');
INSERT INTO "rule_versions" VALUES(2,1,'sign','{"name": "sign", "trigger": "bank.send_text", "field": "message", "require": {"ends_with": "{{ user.first_name }}"}, "on_violation": "repair", "until": "2099-01-01"}','bank.send_text: message must end with "{{ user.first_name }}", until 2099-01-01.');
INSERT INTO "rule_versions" VALUES(3,1,'budget','{"name": "budget", "trigger": "bank.pay", "field": "amount", "require": {"total_at_most": {"limit": 250, "per": "month"}}, "on_violation": "reject"}','bank.pay: amount must total at most 250 per month.');
INSERT INTO "rule_versions" VALUES(4,1,'ask_big','{"name": "ask_big", "trigger": "bank.pay", "field": "amount", "require": {"at_most": 150}, "on_violation": "ask"}','bank.pay: amount must be at most 150.');
INSERT INTO "rule_versions" VALUES(5,1,'sms_terse','{"name": "sms_terse", "statement": "Keep every text message to five words or fewer.", "trigger": "phone.send_text_message", "field": "message", "require": {"max_words": 5}, "on_violation": "reject"}','phone.send_text_message: message must have at most 5 words.');
INSERT INTO "rule_versions" VALUES(6,2,'sms_terse',NULL,NULL);
CREATE TABLE "updater_states" (
   "id" INTEGER PRIMARY KEY,
   "at" TEXT,
   "updater" TEXT,
   "episode" TEXT,
   "feedback" TEXT,
   "state" TEXT
);
INSERT INTO "updater_states" VALUES(1,'2026-12-25T10:09:24+00:00','reflexion','{"task":"Pay Leo","user":{"first_name":"Maya","last_name":"Chen","email":"maya@example.com","phone_number":null,"timezone":"America/Los_Angeles"},"now":"2026-12-25T02:09:23.869254-08:00","tools":[{"name":"bank.pay","description":"Send money.","parameters":{"properties":{"to":{"type":"string"},"amount":{"type":"number"},"note":{"default":"","type":"string"},"private":{"default":false,"type":"boolean"}},"required":["to","amount"],"type":"object"},"read_only":false},{"name":"bank.send_text","description":"Send a text message.","parameters":{"properties":{"to":{"type":"string"},"message":{"type":"string"}},"required":["to","message"],"type":"object"},"read_only":false},{"name":"bank.balance","description":"Show the balance.","parameters":{"properties":{},"type":"object"},"read_only":true}],"calls":[{"tool":"bank.pay","proposed":{"to":"leo@example.com","amount":60},"args":{"to":"leo@example.com","amount":60,"private":true},"outcome":"ok","rules":["private"],"reason":""},{"tool":"bank.pay","proposed":{"to":"leo@example.com","amount":160},"args":{"to":"leo@example.com","amount":160,"private":true},"outcome":"waiting","rules":["private","ask_big"],"reason":"Rule ask_big: amount must be at most 150 (given: 160)."},{"tool":"bank.pay","proposed":{"to":"leo@example.com","amount":200},"args":{"to":"leo@example.com","amount":200,"private":true},"outcome":"rejected","rules":["private","ask_big","budget"],"reason":"Rule budget: amount must total at most 250 per month (given: 200). 190 is left."}]}','{"accepted":false,"lines":["Say what it is for."]}','{"buffer":["Name the purpose."],"updates":1,"parse_failures":0,"evictions":0}');
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX "idx_rule_versions_name"
    ON "rule_versions" ("name");
CREATE UNIQUE INDEX "idx_journal_thread_step_position"
    ON "journal" ("thread", "step", "position");
CREATE INDEX "idx_journal_fingerprint_outcome"
    ON "journal" ("fingerprint", "outcome");
CREATE INDEX ledger ON journal (tool, at) WHERE outcome IN ('ok', 'unknown');
COMMIT;
