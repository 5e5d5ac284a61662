// The page as Dash has it.

export const byId = (id) => document.getElementById(id);
export const setProps = (id, props) => window.dash_clientside.set_props(id, props);
export const store = (id, data) => setProps(id, { data });
export const stored = (id) => window.dash_component_api.getLayout(id)?.props.data;
export const plotIn = (id) => byId(id)?.querySelector(".js-plotly-plot");

/** A control's id holds what it does. See `control_id` in hatspace/pages/controls.py. */
export const doneBy = (id) => JSON.parse(id.does);
