// /ping and /spoiler on discord.js, with payloads in memory.
const { randomUUID } = require('node:crypto');
const { ButtonStyle, Client, ComponentType, Events, GatewayIntentBits, MessageFlags, Options } = require('discord.js');

const api = new URL(process.env.DISCORD_API_URL);
if (api.hostname !== '127.0.0.1') throw new Error('DISCORD_API_URL must name a loopback address');

const client = new Client({
  intents: [GatewayIntentBits.Guilds],
  allowedMentions: { parse: [] },
  makeCache: Options.cacheWithLimits({ MessageManager: 0, GuildMemberManager: 0, UserManager: 0 }),
  rest: { api: `${api.origin}/api`, globalRequestsPerSecond: Infinity },
});

const payloads = new Map();

// Plain objects, because the builders validate every field.
function answer(interaction) {
  if (interaction.isButton()) {
    return { content: payloads.get(interaction.customId) ?? 'This button has expired.', flags: MessageFlags.Ephemeral };
  }
  if (interaction.commandName === 'ping') return { content: 'Pong!' };
  const id = randomUUID();
  payloads.set(id, interaction.options.getString('text'));
  const reveal = { type: ComponentType.Button, style: ButtonStyle.Primary, label: 'Reveal', custom_id: id };
  return { content: `${interaction.user} posted a spoiler.`, components: [{ type: ComponentType.ActionRow, components: [reveal] }] };
}

client.on(Events.InteractionCreate, (interaction) => interaction.reply(answer(interaction)).catch(console.error));
process.on('SIGTERM', () => process.exit(0));
client.login(process.env.DISCORD_TOKEN);
