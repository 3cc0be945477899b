"""A LiteLLM callback that appends each request's standard logging payload to payloads.jsonl."""

import json

from litellm.integrations.custom_logger import CustomLogger


class PayloadLog(CustomLogger):
    async def async_log_success_event(self, kwargs, response_obj, start_time, end_time):
        with open("payloads.jsonl", "a", encoding="utf-8") as log:
            print(json.dumps(kwargs["standard_logging_object"], default=str), file=log)

    async_log_failure_event = async_log_success_event


logger = PayloadLog()
