"""The facade in an asyncio program."""

import asyncio

from yaad import AsyncYaad


async def main() -> None:
    async with await AsyncYaad.open(".") as memory:
        await memory.remember("Invoices are rounded half up, because the bank does so")
        found, brief = await asyncio.gather(memory.recall("rounding"), memory.context())
        print(found.hits[0].memory.text, f"({brief.tokens} tokens in the brief)")


asyncio.run(main())
