// Compiles a template and renders invoices with it. Run after dist/handlebars.js (npm handlebars 4.7.10).
Handlebars.registerHelper("money", (cents) => (cents / 100).toFixed(2));
Handlebars.registerPartial("line", "<tr><td>{{@index}}</td><td>{{name}}</td><td>{{money price}}</td></tr>\n");
var template = `{{#each invoices}}<h2>{{customer.name}} of {{../shop}}</h2>
  {{#if paid}}<p>Paid</p>{{else if late}}<p>{{late}} days late</p>{{else}}<p>Open</p>{{/if}}
  {{#with customer}}{{#unless email}}No address{{/unless}}{{email}}{{/with}}
  <table>{{#each lines}}{{> line}}{{/each}}</table>{{/each}}`;
var invoices = Array.from({ length: 150 }, (_, i) => ({
  customer: i % 3 ? { name: "Smith & Sons " + i } : { name: "<b>" + i, email: "shop" + i },
  ...(i % 4 ? { paid: true } : { late: i % 8 }),
  lines: Array.from({ length: 1 + i % 5 }, (_, j) => ({ name: "part " + j, price: i * 37 + j })),
}));
function work() { return Handlebars.compile(template)({ shop: "Corner", invoices }); }
