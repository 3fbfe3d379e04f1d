name: q1_signoff_total
rules: [sms_signoff, spend_total_per_recipient]
