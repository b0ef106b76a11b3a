// The menu is a child of the body, since Streamlit's header covers everything inside the page.
export default ({ data }) => {
  document.documentElement.lang = data.current;
  const options = Object.entries(data.names).map(([code, name]) =>
    Object.assign(new Option(name, code, false, code === data.current), { lang: code }),
  );
  if (!options.length || document.querySelector(".language-menu")) return;
  const menu = Object.assign(document.createElement("select"), { className: "language-menu", ariaLabel: data.label });
  menu.append(...options);
  menu.onchange = () => {
    const address = new URL(location);
    address.searchParams.set(data.param, menu.value);
    location.replace(address);
  };
  (document.querySelector('[data-testid="stApp"]') ?? document.body).append(menu);
};
