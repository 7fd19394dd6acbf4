// An ordinary discord.js bot. Only the API's address is out of the ordinary.
const { ActionRowBuilder, ButtonBuilder, ButtonStyle, ChannelType, Client, Events, GatewayIntentBits, LabelBuilder, MessageFlags,
  ModalBuilder, SlashCommandBuilder, TextInputBuilder, TextInputStyle } = require('discord.js');

const client = new Client({
  intents: [GatewayIntentBits.Guilds, GatewayIntentBits.GuildMessages, GatewayIntentBits.MessageContent,
    GatewayIntentBits.GuildVoiceStates, GatewayIntentBits.GuildScheduledEvents],
  presence: { activities: [{ name: 'fair', type: 0 }] },
  rest: { api: process.env.DISCORD_API_URL.replace(/\/v10$/, '') },
});

client.once(Events.ClientReady, async () => {
  await client.application.fetch();
  await client.application.commands.set([
    new SlashCommandBuilder().setName('offer').setDescription('Offer a role')
      .addRoleOption((option) => option.setName('role').setDescription('Which').setRequired(true)),
  ]);
});

client.on(Events.InteractionCreate, async (interaction) => {
  if (interaction.isChatInputCommand()) {
    const role = interaction.options.getRole('role');
    const apply = new ButtonBuilder().setCustomId(role.id).setLabel('Apply').setStyle(ButtonStyle.Primary);
    await interaction.reply({
      content: `${role.name} is on offer in ${interaction.guild.name}`,
      components: [new ActionRowBuilder().addComponents(apply)],
      files: [{ name: 'terms.txt', attachment: Buffer.from('Be kind.') }],
      withResponse: true,
    });
  } else if (interaction.isButton()) {
    const why = new TextInputBuilder().setCustomId('why').setStyle(TextInputStyle.Short);
    await interaction.showModal(new ModalBuilder().setCustomId(interaction.customId).setTitle('Apply')
      .addLabelComponents(new LabelBuilder().setLabel('Why?').setTextInputComponent(why)));
  } else if (interaction.isModalSubmit()) {
    await interaction.deferReply({ flags: MessageFlags.Ephemeral });
    await interaction.member.roles.add(interaction.customId);
    await interaction.message.react('✅');
    await interaction.editReply(`Granted: ${interaction.fields.getTextInputValue('why')}`);
  }
});

client.on(Events.ThreadCreate, async (post, newlyCreated) => {
  const tag = post.parent.availableTags?.find(({ id }) => id === post.appliedTags[0]);
  if (newlyCreated && tag) await post.send(`Noted: ${post.name} (${tag.name})`);
});

client.on(Events.MessageCreate, async (message) => {
  if (!message.content.startsWith('echo ')) return;
  const hook = await message.channel.createWebhook({ name: 'Echo' });
  await hook.send({ content: message.content.slice('echo '.length), username: `Echo of ${message.author.username}` });
});

client.on(Events.VoiceStateUpdate, async (_, voice) => {
  if (voice.channel?.name !== 'lobby') return;
  const name = `${voice.member.user.username}'s room`;
  await voice.setChannel(await voice.guild.channels.create({ name, type: ChannelType.GuildVoice, userLimit: 2 }));
});

client.on(Events.Error, (error) => {
  console.error(error);
  process.exit(1);
});

client.login(process.env.DISCORD_TOKEN);
