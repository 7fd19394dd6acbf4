// /ping, /spoiler and /tally on discord.js, with payloads in memory.
const { randomUUID } = require('node:crypto');
const { ButtonStyle, Client, ComponentType, Events, GatewayIntentBits, MessageFlags, Options } = require('discord.js');

const api = new URL(process.env.DISCORD_API_URL);
if (api.hostname !== '127.0.0.1') throw new Error('DISCORD_API_URL must name a loopback address');

// See internal/peer. The library cannot do without its guilds, so it always keeps them.
const listens = process.env.FEATURES === 'listener';
let heard = 0;

const client = new Client({
  intents: [GatewayIntentBits.Guilds, ...(listens ? [GatewayIntentBits.GuildMessages, GatewayIntentBits.MessageContent] : [])],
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
  if (interaction.commandName === 'tally') {
    const { roles, channels } = interaction.guild;
    return { content: String(listens ? heard : roles.cache.size + channels.cache.size) };
  }
  const id = randomUUID();
  payloads.set(id, interaction.options.getString('text'));
  const reveal = { type: ComponentType.Button, style: ButtonStyle.Primary, label: 'Reveal', custom_id: id };
  return { content: `${interaction.user} posted a spoiler.`, components: [{ type: ComponentType.ActionRow, components: [reveal] }] };
}

client.on(Events.InteractionCreate, (interaction) => interaction.reply(answer(interaction)).catch(console.error));
client.on(Events.MessageCreate, (message) => { heard += message.content.length; });
process.on('SIGTERM', () => process.exit(0));
client.login(process.env.DISCORD_TOKEN);
