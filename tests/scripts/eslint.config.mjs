// Checks the site's scripts against the oldest browsers that it supports. `make scripts` runs it.
import { createRequire } from "node:module";
import compat from "eslint-plugin-compat";
import esx from "eslint-plugin-es-x";
import globals from "globals";

const compatData = createRequire(import.meta.url)("@mdn/browser-compat-data");

// Keep in step with the test in basics.js, and with docs/contributing/pages.md.
const OLDEST = { safari_ios: 15.4, chrome: 88 };

/** The version that first had a feature without a flag or a prefix, by MDN's data. */
function since(feature, browser) {
  const statements = [feature.__compat.support[browser]].flat();
  const plain = statements.filter((each) => each.version_added && !each.flags && !each.prefix && !each.alternative_name);
  return Math.min(...plain.map((each) => parseFloat(each.version_added.replace("≤", ""))).filter(Boolean));
}

const isSupported = (feature) => Object.entries(OLDEST).every(([browser, oldest]) => since(feature, browser) <= oldest);

/** Members of the DOM that are too new. eslint-plugin-compat sees only those of globals such as `document`. */
function newMembers() {
  const members = (owners) => owners.flatMap(Object.entries).filter(([, feature]) => feature.__compat);
  const owners = Object.entries(compatData.api).filter(([name]) => /^(HTML.*Element|Element|Node|.*Event)$/.test(name));
  const everything = [...Object.values(compatData.api), ...Object.values(compatData.javascript.builtins)];
  // Without types, a name can be judged only if nothing that the oldest browsers have shares it.
  const old = new Set(members(everything).filter(([, feature]) => isSupported(feature)).map(([name]) => name));
  return new Set(members(owners.map(([, owner]) => owner)).map(([name]) => name).filter((name) => !old.has(name)));
}

/** Such as AbortSignal.timeout. */
function newStatics() {
  return Object.entries(compatData.api).flatMap(([object, owner]) =>
    Object.entries(owner)
      .filter(([name, feature]) => name.endsWith("_static") && !isSupported(feature))
      .map(([name]) => ({ object, property: name.replace("_static", ""), message: "The oldest supported browsers lack it." })),
  );
}

function off(pattern) {
  return Object.fromEntries(Object.keys(esx.rules).filter((name) => pattern.test(name)).map((name) => [`es-x/${name}`, "off"]));
}

export default [
  {
    plugins: { compat, "es-x": esx },
    languageOptions: { ecmaVersion: 2022, sourceType: "module", globals: globals.browser },
    settings: {
      browsers: [`ios_saf ${OLDEST.safari_ios}`, `chrome ${OLDEST.chrome}`],
      // Report a new method by its name, whatever it is called on.
      "es-x": { aggressive: true },
    },
    rules: {
      // All of ES2021 is safe, except for lookbehind. Of later editions, only class fields and private methods are.
      ...esx.configs["flat/restrict-to-es2021"].rules,
      "es-x/no-regexp-lookbehind-assertions": "error",
      ...off(/^no-class-(fields|instance-fields|static-fields|private-fields|private-methods)$/),
      // These share their names with methods of arrays.
      ...off(/^no-iterator-prototype-(every|filter|find|flatmap|foreach|map|reduce|some)$/),
      "compat/compat": "error",
      "no-undef": "error",
      "no-restricted-properties": [
        "error",
        { property: "submitter", message: "Handle the button's click, as basics.js does." },
        ...newStatics(),
      ],
      "no-restricted-syntax": [
        "error",
        ...[...newMembers()].filter((name) => /^\w+$/.test(name)).map((name) => ({
          selector: `MemberExpression[property.type="Identifier"][property.name="${name}"]:not([object.property.name="dataset"])`,
          message: `The oldest supported browsers lack ${name}.`,
        })),
      ],
    },
  },
  { files: ["**/basics.js"], languageOptions: { ecmaVersion: 5, sourceType: "script" } },
];
