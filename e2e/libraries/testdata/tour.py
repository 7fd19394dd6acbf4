"""Everyday discord.py calls, each checked by what it returns or by reading it back."""
import datetime
import io
import traceback

import discord

PNG = b"\x89PNG\r\n\x1a\n"
HOUR = datetime.timedelta(hours=1)


async def messages(guild, channel, member):
    first = await channel.send(f"Hello {member.mention}", tts=True)
    assert first.tts and first.mentions[0].id == member.id
    reply = await first.reply("Again")
    assert reply.reference.resolved.content == first.content
    assert (await reply.edit(content="Edited")).edited_at
    await first.pin(reason="Keep")
    assert [m.id for m in await channel.pins()] == [first.id]
    await first.unpin()
    await channel.typing()
    await channel.delete_messages([first, reply])
    assert first.id not in [m.id async for m in channel.history()]
    assert (await member.send("Psst")).guild is None


async def channels(guild, channel, member):
    hidden = {guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    ticket = await guild.create_text_channel("ticket", overwrites=hidden, slowmode_delay=5, topic="Help")
    assert ticket.slowmode_delay == 5 and not ticket.permissions_for(member).view_channel
    await ticket.set_permissions(member, view_channel=True)
    assert (await ticket.edit(name="done")).permissions_for(member).view_channel
    await ticket.edit(position=1, category=guild.categories[0])
    assert (await guild.fetch_channel(ticket.id)).category_id == guild.categories[0].id
    await ticket.delete()


async def threads(guild, channel, member):
    thread = await channel.create_thread(name="aside", auto_archive_duration=60)
    assert thread.is_private() and thread.auto_archive_duration == 60
    await thread.add_user(member)
    assert member.id in [m.id for m in await thread.fetch_members()]
    assert (await thread.edit(locked=True, archived=True)).locked
    assert thread.id in [t.id async for t in channel.archived_threads(private=True)]
    forum = discord.utils.get(guild.forums, name="help")
    post, first = await forum.create_thread(name="FAQ", content="Read this")
    assert (await post.edit(applied_tags=forum.available_tags)).applied_tags[0].name == "bug"


async def members(guild, channel, member):
    assert (await member.edit(nick="Annie")).nick == "Annie"
    assert await guild.query_members("anni") == [member]
    await guild.me.edit(nick="Helper")
    assert (await guild.fetch_member(guild.me.id)).nick == "Helper"
    await member.timeout(HOUR, reason="Calm down")
    assert (await guild.fetch_member(member.id)).is_timed_out()
    await member.timeout(None)
    assert len([m async for m in guild.fetch_members()]) == guild.member_count
    assert await guild.prune_members(days=7) == await guild.estimate_pruned_members(days=7) == 0


async def roles(guild, channel, member):
    role = await guild.create_role(name="Blue", colour=discord.Colour.blue(), hoist=True)
    await role.edit(name="Navy")
    await guild.edit_role_positions({role: 3})
    assert discord.utils.get(await guild.fetch_roles(), name="Navy").position == 3
    await role.delete(reason="Unused")
    entry = await anext(guild.audit_logs(action=discord.AuditLogAction.role_delete))
    assert (entry.reason, entry.before.name, entry.user.id) == ("Unused", "Navy", guild.me.id)


async def settings(guild, channel, member):
    assert (await guild.edit(system_channel=channel, icon=PNG)).icon
    invite = await channel.create_invite(max_uses=3)
    assert [(i.code, i.max_uses) for i in await guild.invites()] == [(invite.code, 3)]
    await invite.delete()
    assert (await guild.integrations())[0].application.id == guild.me.id


async def expressions(guild, channel, member):
    emoji = await guild.create_custom_emoji(name="dot", image=PNG)
    assert (await emoji.edit(name="spot")).name == "spot"
    await emoji.delete()
    sticker = await guild.create_sticker(name="hi", description="Hello", emoji="👋", file=discord.File(io.BytesIO(PNG), "hi.png"))
    assert (await channel.send(stickers=[sticker])).stickers[0].name == "hi"


async def events(guild, channel, member):
    start = discord.utils.utcnow() + HOUR
    event = await guild.create_scheduled_event(
        name="Picnic", start_time=start, end_time=start + HOUR, location="Park",
        entity_type=discord.EntityType.external, privacy_level=discord.PrivacyLevel.guild_only)
    assert (await event.edit(name="Feast", end_time=start + HOUR, location="Park")).name == "Feast"
    await event.delete()
    stage = await guild.stage_channels[0].create_instance(topic="Go")
    await stage.delete()


async def moderation(guild, channel, member):
    rule = await guild.create_automod_rule(
        name="No cats", event_type=discord.AutoModRuleEventType.message_send, enabled=True,
        trigger=discord.AutoModTrigger(keyword_filter=["cat"]), actions=[discord.AutoModRuleAction(channel_id=channel.id)])
    assert (await guild.fetch_automod_rules())[0].trigger.keyword_filter == ["cat"]
    await rule.delete()
    await member.ban(reason="Spam", delete_message_seconds=60)
    assert [(b.user.id, b.reason) async for b in guild.bans()] == [(member.id, "Spam")]
    await guild.unban(member)
    for entry in [e async for e in guild.audit_logs(limit=None)]:
        repr((entry.changes, entry.target, entry.extra))  # the library can read every kind


async def tour(interaction):
    failed = []
    for stop in messages, channels, threads, members, roles, settings, expressions, events, moderation:
        try:
            await stop(interaction.guild, interaction.channel, interaction.user)
        except Exception:
            traceback.print_exc()
            failed.append(stop.__name__)
    return f"Failed: {failed}" if failed else "Every stop was as expected."
