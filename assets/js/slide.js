// The scenes as a PNG for slides. Plotly draws the graphs, and the labels are copied on top.

const SHARPNESS = 2.5;

function copyText(context, element, origin) {
  const [box, style] = [element.getBoundingClientRect(), getComputedStyle(element)];
  if (style.opacity === "0") return;
  context.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  context.fillStyle = style.color;
  element.textContent.split("\n").forEach((line, at, lines) => {
    const down = (box.height * (at + 0.5)) / lines.length;
    const place = [box.left + box.width / 2 - origin[0], box.top + down - origin[1]];
    context.strokeText(line, ...place);
    context.fillText(line, ...place);
  });
}

/** `mark` is written in a corner. */
export async function slideImage(stages, mark) {
  const shown = stages.filter((stage) => !stage.blind);
  const canvas = document.createElement("canvas");
  canvas.width = SHARPNESS * shown.reduce((sum, { surface }) => sum + surface.width, 0);
  canvas.height = SHARPNESS * Math.max(...shown.map(({ surface }) => surface.height));
  const context = canvas.getContext("2d");
  context.fillStyle = context.strokeStyle = stages[0].surface.style.colour("paper");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(SHARPNESS, SHARPNESS);
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineWidth: 3, lineJoin: "round" });

  let left = 0;
  for (const { surface, element, labels } of shown) {
    const { width, height } = surface;
    const figure = { data: surface.graph.data, layout: surface.layoutInFull() };
    const image = new Image();
    image.src = await Plotly.toImage(figure, { format: "png", width, height, scale: SHARPNESS });
    await image.decode();
    context.drawImage(image, left, 0, width, height);
    const box = element.getBoundingClientRect();
    for (const label of labels.element.children) copyText(context, label, [box.left - left, box.top]);
    left += width;
  }
  Object.assign(context, { font: "13px Inter", textAlign: "left", fillStyle: stages[0].surface.style.colour("muted") });
  context.fillText(mark, 8, 14);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
