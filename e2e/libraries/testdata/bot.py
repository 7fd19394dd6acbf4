"""An ordinary discord.py bot. Only the two addresses are out of the ordinary."""
import io
import os
import sys

import discord
import yarl

from tour import tour

discord.http.Route.BASE = os.environ["DISCORD_API_URL"]
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])


def stay_local(event, args):
    """Stops the bot before it looks up any other host, should a new version keep its address elsewhere."""
    if event == "socket.getaddrinfo" and args[0] != "127.0.0.1":
        print("refusing to look up", args[0], file=sys.stderr)
        os._exit(1)


sys.addaudithook(stay_local)

client = discord.Client(intents=discord.Intents.all(), activity=discord.Game("fair"), guild_ready_timeout=0.5)
tree = discord.app_commands.CommandTree(client)


@client.event
async def on_ready():
    await tree.sync()


class Application(discord.ui.Modal, title="Apply"):
    why = discord.ui.TextInput(label="Why?", custom_id="why")

    async def on_submit(self, interaction):
        await interaction.response.defer(ephemeral=True, thinking=True)
        await interaction.user.add_roles(interaction.guild.get_role(int(self.custom_id)))
        await interaction.message.add_reaction("✅")
        await interaction.edit_original_response(content=f"Granted: {self.why}")


class Apply(discord.ui.Button):
    async def callback(self, interaction):
        await interaction.response.send_modal(Application(custom_id=self.custom_id))


@tree.command(description="Offer a role")
async def offer(interaction, role: discord.Role):
    view = discord.ui.View().add_item(Apply(label="Apply", custom_id=str(role.id)))
    terms = discord.File(io.BytesIO(b"Be kind."), "terms.txt")
    await interaction.response.send_message(f"{role.name} is on offer in {interaction.guild.name}", view=view, file=terms)


@tree.command(name="tour", description="Make the calls of every day")
async def take_tour(interaction):
    await interaction.response.defer(ephemeral=True)
    await interaction.followup.send(await tour(interaction))


@client.event
async def on_thread_create(post):
    if post.applied_tags:
        await post.send(f"Noted: {post.name} ({post.applied_tags[0].name})")


@client.event
async def on_message(message):
    if message.content.startswith("echo "):
        hook = await message.channel.create_webhook(name="Echo")
        await hook.send(message.content.removeprefix("echo "), username=f"Echo of {message.author.name}")


@client.event
async def on_voice_state_update(member, before, after):
    if after.channel and after.channel.name == "lobby":
        await member.move_to(await member.guild.create_voice_channel(f"{member.name}'s room", user_limit=2))


client.run(os.environ["DISCORD_TOKEN"], log_level="WARNING")
