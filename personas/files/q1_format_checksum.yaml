name: q1_format_checksum
rules: [private_note_format, sms_char_checksum]
